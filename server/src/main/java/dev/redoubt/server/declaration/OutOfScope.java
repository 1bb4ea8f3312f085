package dev.redoubt.server.declaration;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The features of Redis that Redoubt leaves out, known by the names of their commands. */
public final class OutOfScope {
  private record Feature(String name, Pattern commands) {
    Feature(String name, String commands) {
      this(name, Pattern.compile(commands, Pattern.CASE_INSENSITIVE));
    }
  }

  private static final List<Feature> FEATURES =
      List.of(
          new Feature("JSON", "JSON\\.\\w+"),
          new Feature("search", "FT\\.\\w+"),
          new Feature("time series", "TS\\.\\w+"),
          new Feature(
              "vector sets",
              "V(ADD|CARD|DIM|EMB|[GS]ETATTR|INFO|ISMEMBER|LINKS|RANDMEMBER|RANGE|REM|SIM)"),
          new Feature(
              "arrays",
              "AR(COUNT|(DEL|GET)(RANGE)?|GREP|INFO|INSERT|LASTITEMS|LEN|M[GS]ET|NEXT|OP|RING|SCAN|SEEK|SET)"),
          new Feature("debugging of HyperLogLog internals", "PFDEBUG|PFSELFTEST"),
          new Feature("hot key tracking", "HOTKEYS"),
          new Feature("idempotent stream producers", "XCFGSET|XIDMPRECORD"),
          new Feature("Redis's own tests of HyperLogLogs", "PFDEBUG|PFSELFTEST"),
          new Feature("cluster mode", "TRIMSLOTS|RESTORE-ASKING"));

  private OutOfScope() {}

  public static Optional<String> featureOf(String command) {
    return FEATURES.stream()
        .filter(feature -> feature.commands.matcher(command).matches())
        .map(Feature::name)
        .findFirst();
  }
}
