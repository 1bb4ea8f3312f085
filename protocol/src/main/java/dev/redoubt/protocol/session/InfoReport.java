package dev.redoubt.protocol.session;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Ports;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.config.TlsSettings;
import dev.redoubt.protocol.control.ControlServer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The text of {@code INFO}. Each part of a process adds the fields that it knows:
 *
 * <pre>{@code info.add(Section.REPLICATION, fields -> fields.put("role", role));}</pre>
 */
public final class InfoReport {
  /** In the order in which they are shown. */
  public enum Section {
    SERVER("Server"),
    CLIENTS("Clients"),
    MEMORY("Memory"),
    PERSISTENCE("Persistence"),
    STATS("Stats"),
    REPLICATION("Replication"),
    CPU("CPU"),
    SENTINEL("Sentinel"),
    COMMANDSTATS("Commandstats"),
    ERRORSTATS("Errorstats"),
    LATENCYSTATS("Latencystats"),
    CLUSTER("Cluster"),
    KEYSPACE("Keyspace");

    private final String title;

    Section(String title) {
      this.title = title;
    }

    private boolean isNamedByAny(List<String> words) {
      for (String word : words) {
        if (isNamedBy(word)) {
          return true;
        }
      }
      return false;
    }

    private boolean isNamedBy(String word) {
      return switch (Ascii.toLowerCase(word)) {
        case "all", "everything" -> true;
        case "default" -> this != COMMANDSTATS && this != LATENCYSTATS;
        default -> Ascii.equalsIgnoreCase(word, title);
      };
    }
  }

  /** The lines of a section being written. */
  public static final class Fields {
    private static final int USUAL_CHARS = 4096;

    private final StringBuilder text = new StringBuilder(USUAL_CHARS);

    private Fields() {}

    /** A tenth of the cost of {@code String.format}, for a report that monitors ask for often. */
    public static String twoDecimals(double number) {
      return BigDecimal.valueOf(Math.round(number * 100), 2).toPlainString();
    }

    public void put(String name, long value) {
      text.append(name).append(':').append(value).append("\r\n");
    }

    /** A boolean is shown as 1 or 0. A line break cannot escape from a value. */
    public void put(String name, Object value) {
      String shown = value instanceof Boolean flag ? (flag ? "1" : "0") : value.toString();
      text.append(name)
          .append(':')
          .append(shown.replace('\r', ' ').replace('\n', ' '))
          .append("\r\n");
    }

    private void begin(Section section) {
      text.append(text.isEmpty() ? "# " : "\r\n# ").append(section.title).append("\r\n");
    }
  }

  private static final String SYSTEM =
      Stream.of("os.name", "os.version", "os.arch").map(System::getProperty).collect(joining(" "));
  private static final String JAVA_VERSION = Runtime.version().toString();

  private final Map<Section, List<Consumer<Fields>>> writers = new EnumMap<>(Section.class);
  private final long startedNanos = System.nanoTime();
  private final String runId;

  /** Starts with what every process says of itself. */
  public InfoReport(Settings settings, String mode) {
    byte[] random = new byte[20];
    new SecureRandom().nextBytes(random);
    runId = HexFormat.of().formatHex(random);
    add(Section.SERVER, fields -> describeProcess(fields, settings, mode));
  }

  /** {@code writer} runs whenever the section is asked for, after those added before it. */
  public void add(Section section, Consumer<Fields> writer) {
    writers.computeIfAbsent(section, _ -> new ArrayList<>()).add(writer);
  }

  /** Returns the sections that the arguments of an {@code INFO} name. */
  public String render(List<String> arguments) {
    List<String> asked = arguments.isEmpty() ? List.of("default") : arguments;
    Fields fields = new Fields();
    writers.forEach(
        (section, parts) -> {
          if (section.isNamedByAny(asked)) {
            fields.begin(section);
            parts.forEach(part -> part.accept(fields));
          }
        });
    return fields.text.toString();
  }

  private void describeProcess(Fields fields, Settings settings, String mode) {
    Duration uptime = Duration.ofNanos(System.nanoTime() - startedNanos);
    String version = InfoReport.class.getPackage().getImplementationVersion();
    fields.put("redis_version", Handshake.REDIS_VERSION);
    fields.put("server_name", "redoubt");
    fields.put("redoubt_version", Objects.requireNonNullElse(version, "unpackaged"));
    fields.put("redis_mode", mode);
    fields.put("os", SYSTEM);
    fields.put("arch_bits", Long.SIZE);
    fields.put("java_version", JAVA_VERSION);
    fields.put("process_id", ProcessHandle.current().pid());
    fields.put("run_id", runId);
    fields.put("tcp_port", Ports.main(settings));
    fields.put("tls_port", settings.get(TlsSettings.TLS_PORT));
    fields.put(ControlServer.INFO_FIELD, settings.get(CommonSettings.CONTROL_PORT));
    fields.put(ControlServer.TLS_INFO_FIELD, settings.get(TlsSettings.TLS_CONTROL_PORT));
    fields.put("server_time_usec", ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
    fields.put("uptime_in_seconds", uptime.toSeconds());
    fields.put("uptime_in_days", uptime.toDays());
    fields.put("config_file", settings.file().map(Path::toString).orElse(""));
  }
}
