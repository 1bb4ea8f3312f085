package dev.redoubt.protocol.net;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.config.CommonSettings;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnixSocketTest {
  private final EventLoopGroup loops = Transport.loops("test", 1);
  @TempDir private Path folder;

  @AfterEach
  void stop() {
    loops.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
  }

  @Test
  void onlyTheOwnerCanConnectUntilThePermissionsApply() throws IOException {
    assertThat(listen("socket", "--unixsocketperm", "660"))
        .isEqualTo(new Permissions("rwx------", "rw-rw----"));
  }

  @Test
  void aGroupAloneGetsWhatTheUmaskLeavesAndTheUmaskStays() throws IOException {
    String group = Files.readAttributes(folder, PosixFileAttributes.class).group().getName();
    Permissions usual = listen("before");

    assertThat(listen("socket", "--unixsocketgroup", group))
        .isEqualTo(new Permissions("rwx------", usual.atLast));
    assertThat(listen("after")).isEqualTo(usual);
  }

  private record Permissions(String atFirst, String atLast) {}

  private Permissions listen(String name, String... options) throws IOException {
    Path path = folder.resolve(name);
    var settings = CommonSettings.loadForSentinel(List.of(options));
    settings.set(CommonSettings.UNIXSOCKET, path.toString());
    var atFirst = new StringBuilder();
    var witness =
        new ChannelOutboundHandlerAdapter() {
          @Override
          public void bind(ChannelHandlerContext context, SocketAddress at, ChannelPromise bound) {
            context
                .bind(at)
                .addListener(
                    _ -> {
                      atFirst.append(permissions(path));
                      bound.setSuccess();
                    });
          }
        };
    var bootstrap =
        new ServerBootstrap()
            .group(loops)
            .handler(witness)
            .childHandler(new ChannelInboundHandlerAdapter());
    UnixSocket.listen(bootstrap, Transport.unixServerChannel(), settings);
    return new Permissions(atFirst.toString(), permissions(path));
  }

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
