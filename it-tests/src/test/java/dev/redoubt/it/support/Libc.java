package dev.redoubt.it.support;

import static com.google.common.base.Preconditions.checkState;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;

/** The one system call that tests need and Java lacks. */
final class Libc {
  private static final int READ_ONLY = 0;
  private static final int CLONE_NEWNET = 0x40000000;

  private static final MethodHandle OPEN = function("open", ADDRESS, JAVA_INT);
  private static final MethodHandle SETNS = function("setns", JAVA_INT, JAVA_INT);
  private static final MethodHandle CLOSE = function("close", JAVA_INT);

  private Libc() {}

  /** Moves the calling thread alone. */
  static void enterNetworkNamespace(String path) {
    int result;
    try (Arena arena = Arena.ofConfined()) {
      int file = (int) OPEN.invokeExact(arena.allocateFrom(path), READ_ONLY);
      result = (int) SETNS.invokeExact(file, CLONE_NEWNET);
      result |= (int) CLOSE.invokeExact(file);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
    checkState(result == 0, "cannot enter %s", path);
  }

  private static MethodHandle function(String name, MemoryLayout... parameters) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters));
  }
}
