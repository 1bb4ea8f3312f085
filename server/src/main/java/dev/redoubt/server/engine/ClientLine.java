package dev.redoubt.server.engine;

import dev.redoubt.protocol.net.Addresses;
import io.netty.channel.Channel;
import io.netty.channel.unix.UnixChannel;

/** Describes a connection, for {@code CLIENT LIST} and {@code ACL LOG}. */
final class ClientLine {
  private static final int USUAL_CHARS = 384;

  private ClientLine() {}

  /** Libraries insist on some fields that are always zero here, such as {@code argv-mem}. */
  static String of(Client client, long now) {
    Channel channel = client.connection().channel();
    ClientOptions options = client.options();
    Command last = client.lastCommand();
    Transaction transaction = client.transaction();
    long output = client.unsentBytes();
    StringBuilder line = new StringBuilder(USUAL_CHARS);
    line.append("id=").append(client.id());
    line.append(" addr=").append(client.address());
    line.append(" laddr=").append(client.localAddress());
    line.append(" fd=").append(channel instanceof UnixChannel unix ? unix.fd().intValue() : -1);
    line.append(" name=").append(options.name);
    line.append(" age=").append((now - client.connectedMillis()) / 1000);
    line.append(" idle=").append((now - client.lastActiveMillis()) / 1000);
    line.append(" flags=").append(flags(client));
    line.append(" db=").append(client.database().number());
    line.append(" sub=").append(client.listening().channels);
    line.append(" psub=").append(client.listening().patterns);
    line.append(" ssub=").append(client.listening().shardChannels);
    line.append(" multi=").append(transaction == null ? -1 : transaction.size());
    line.append(" watch=").append(Watches.keysWatchedBy(client));
    line.append(" qbuf=").append(client.unreadBytes());
    line.append(" qbuf-free=0 argv-mem=0 multi-mem=0 rbs=0 rbp=0 obl=0 oll=0");
    line.append(" omem=").append(output);
    line.append(" tot-mem=").append(client.footprint().bytes());
    line.append(" events=").append(channel.isWritable() ? "r" : "rw");
    line.append(" cmd=").append(last == null ? "NULL" : last.name());
    line.append(" user=").append(client.user().name());
    line.append(" redir=").append(client.listening().redirect);
    line.append(" resp=").append(client.isResp3() ? 3 : 2);
    line.append(" lib-name=").append(options.libraryName);
    line.append(" lib-ver=").append(options.libraryVersion);
    return line.toString();
  }

  private static String flags(Client client) {
    String flags =
        (client.isReplica() ? "S" : "")
            + (client.listening().monitors ? "O" : "")
            + (client.kind() == Client.Kind.PRIMARY ? "M" : "")
            + (client.listening().isSubscribed() ? "P" : "")
            + (client.transaction() != null ? "x" : "")
            + (client.isSuspended() ? "b" : "")
            + client.listening().trackingFlags
            + (Addresses.isUnix(client.connection().channel()) ? "U" : "")
            + (client.options().noEvict ? "e" : "")
            + (client.touchesKeys() ? "" : "T");
    return flags.isEmpty() ? "N" : flags;
  }
}
