package dev.redoubt.bytes;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** The C library's trigonometry, whose last digit Redis shows and Java's does not always share. */
public final class Libm {
  private static final MethodHandle SIN = link("sin");
  private static final MethodHandle COS = link("cos");
  private static final MethodHandle ASIN = link("asin");

  private Libm() {}

  public static double sin(double radians) {
    return call(SIN, radians);
  }

  public static double cos(double radians) {
    return call(COS, radians);
  }

  public static double asin(double sine) {
    return call(ASIN, sine);
  }

  private static double call(MethodHandle function, double argument) {
    try {
      return (double) function.invokeExact(argument);
    } catch (Throwable e) {
      throw new LinkageError("libm", e);
    }
  }

  private static MethodHandle link(String name) {
    return Libc.link(
        name, FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE), Linker.Option.critical(false));
  }
}
