package dev.redoubt.bytes;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;

/** Cuts a process's ties to the terminal that it was started from, which Java has no call for. */
public final class Terminal {
  private static final int WRITE_ONLY = 1;
  private static final int STANDARD_OUTPUT = 1;
  private static final int STANDARD_ERROR = 2;

  private Terminal() {}

  /** Starts a session, so that neither Ctrl-C nor a hang-up reaches this process. */
  public static void leave() {
    try {
      Libc.link("setsid", FunctionDescriptor.ofVoid()).invokeExact();
    } catch (Throwable e) {
      throw new LinkageError("setsid", e);
    }
  }

  /** Sends standard output and error nowhere, for this process and its later children. */
  public static void discardOutput() {
    MethodHandle open = Libc.link("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
    MethodHandle dup2 = Libc.link("dup2", FunctionDescriptor.ofVoid(JAVA_INT, JAVA_INT));
    try (Arena arena = Arena.ofConfined()) {
      int nowhere = (int) open.invokeExact(arena.allocateFrom("/dev/null"), WRITE_ONLY);
      dup2.invokeExact(nowhere, STANDARD_OUTPUT);
      dup2.invokeExact(nowhere, STANDARD_ERROR);
    } catch (Throwable e) {
      throw new LinkageError("dup2", e);
    }
  }
}
