package dev.redoubt.benchmark.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** The cores, ports and files of one run. When the JVM ends, its children and files go too. */
public final class Machine {
  static final String HOST = "127.0.0.1";

  private final Path folder;
  private final String serverCpus;
  private final String otherCpus;
  private final Set<Integer> givenPorts = new HashSet<>();

  /** The lists of CPUs are as for taskset. The others are for replicas and sentinels. */
  public Machine(Path parent, String serverCpus, String loadCpus, String otherCpus)
      throws IOException {
    this.serverCpus = serverCpus;
    this.otherCpus = otherCpus;
    run("taskset", "-a", "-p", "-c", loadCpus, String.valueOf(ProcessHandle.current().pid()));
    folder = Files.createTempDirectory(parent, "redoubt-benchmark-").toAbsolutePath();
    Runtime.getRuntime().addShutdownHook(new Thread(this::clear));
  }

  /** Nothing runs in it yet. */
  public Deployment deploy(Product product) throws IOException {
    return new Deployment(this, product, Files.createTempDirectory(folder, product.name() + "-"));
  }

  String serverCpus() {
    return serverCpus;
  }

  String otherCpus() {
    return otherCpus;
  }

  int freePort() throws IOException {
    while (true) {
      try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.ofLiteral(HOST))) {
        if (givenPorts.add(socket.getLocalPort())) {
          return socket.getLocalPort();
        }
      }
    }
  }

  /** A self-signed certificate, with {@link #key} beside it. */
  Path certificate() throws IOException {
    Path certificate = folder.resolve("tls.crt");
    if (!Files.exists(certificate)) {
      run(
          "openssl",
          "req",
          "-x509",
          "-newkey",
          "rsa:2048",
          "-nodes",
          "-subj",
          "/CN=" + HOST,
          "-keyout",
          key().toString(),
          "-out",
          certificate.toString());
    }
    return certificate;
  }

  Path key() {
    return folder.resolve("tls.key");
  }

  static void run(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(command[0] + " failed: " + output.strip());
    }
  }

  static void kill(ProcessHandle process) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
    process.onExit().join();
  }

  static void delete(Path tree) throws IOException {
    MoreFiles.deleteRecursively(tree, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private void clear() {
    ProcessHandle.current().children().forEach(Machine::kill);
    try {
      delete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
