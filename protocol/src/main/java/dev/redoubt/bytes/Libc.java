package dev.redoubt.bytes;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The C library's functions, on Linux and macOS. Addresses travel as 64-bit numbers. */
public final class Libc {
  private static final boolean LINUX = System.getProperty("os.name").equals("Linux");
  private static final int PROT_READ_WRITE = 0x3;
  private static final int MAP_PRIVATE_ANONYMOUS = 0x2 | (LINUX ? 0x20 : 0x1000);
  private static final int MADV_DONTNEED = 4;
  private static final int MADV_POPULATE_WRITE = 23;
  private static final int RUSAGE_SELF = 0;
  private static final int RUSAGE_WORDS = 18;
  private static final int TIMEVAL_BYTES = 16;
  private static final int F_SETFL = 4;
  private static final int O_NONBLOCK = LINUX ? 0x800 : 0x4;

  private static final MethodHandle REALLOC =
      link("realloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(JAVA_LONG));
  private static final MethodHandle MEMMOVE =
      link("memmove", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private static final MethodHandle MEMSET =
      link("memset", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MMAP =
      link(
          "mmap",
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MADVISE =
      link("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));

  private static final MethodHandle DUP = link("dup", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
  private static final MethodHandle FCNTL =
      link(
          "fcntl",
          FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT),
          Linker.Option.firstVariadicArg(2));
  private static final MethodHandle GETRUSAGE =
      link("getrusage", FunctionDescriptor.ofVoid(JAVA_INT, JAVA_LONG));

  public static final long PAGE_BYTES = ask("getpagesize");

  private Libc() {}

  /** Resizes a block, keeping its bytes. Address 0 asks for a new one. */
  public static long realloc(long address, long bytes) {
    if (CheckedHeap.ON) {
      return CheckedHeap.realloc(address, bytes);
    }
    long block;
    try {
      block = (long) REALLOC.invokeExact(address, bytes);
    } catch (Throwable e) {
      throw new LinkageError("realloc", e);
    }
    if (block == 0) {
      throw refused(bytes);
    }
    return block;
  }

  public static void free(long address) {
    if (CheckedHeap.ON) {
      CheckedHeap.free(address);
      return;
    }
    try {
      FREE.invokeExact(address);
    } catch (Throwable e) {
      throw new LinkageError("free", e);
    }
  }

  static void move(long from, long to, long bytes) {
    try {
      MEMMOVE.invokeExact(to, from, bytes);
    } catch (Throwable e) {
      throw new LinkageError("memmove", e);
    }
  }

  static void fill(long address, long bytes, int value) {
    try {
      MEMSET.invokeExact(address, value, bytes);
    } catch (Throwable e) {
      throw new LinkageError("memset", e);
    }
  }

  /** Reserves addresses for good. They take memory only once they are written. */
  public static long map(long bytes) {
    long region;
    try {
      region = (long) MMAP.invokeExact(0L, bytes, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0L);
    } catch (Throwable e) {
      throw new LinkageError("mmap", e);
    }
    if (region == -1) {
      throw refused(bytes);
    }
    return region;
  }

  /**
   * Gives the system back those of its pages that lie wholly in a range. What they held is lost,
   * and the addresses stay usable.
   */
  public static void discard(long address, long bytes) {
    advise(address, bytes, MADV_DONTNEED);
  }

  /** Has Linux supply the memory for a range now. What the range holds stays as it is. */
  public static void populate(long address, long bytes) {
    if (LINUX) {
      advise(address, bytes, MADV_POPULATE_WRITE);
    }
  }

  private static void advise(long address, long bytes, int advice) {
    long first = (address + PAGE_BYTES - 1) & -PAGE_BYTES;
    long end = (address + bytes) & -PAGE_BYTES;
    try {
      if (first < end) {
        MADVISE.invokeExact(first, end - first, advice);
      }
    } catch (Throwable e) {
      throw new LinkageError("madvise", e);
    }
  }

  /** Another descriptor of the same socket, or -1. Neither blocks from now on. */
  public static int dupNonBlocking(int descriptor) {
    try {
      int result = (int) FCNTL.invokeExact(descriptor, F_SETFL, O_NONBLOCK);
      return result < 0 ? result : (int) DUP.invokeExact(descriptor);
    } catch (Throwable e) {
      throw new LinkageError("dup", e);
    }
  }

  /** The processor time that this process has had. */
  public record Usage(long userMicros, long systemMicros) {}

  public static Usage usage() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment usage = arena.allocate(JAVA_LONG, RUSAGE_WORDS);
      GETRUSAGE.invokeExact(RUSAGE_SELF, usage.address());
      return new Usage(micros(usage, 0), micros(usage, TIMEVAL_BYTES));
    } catch (Throwable e) {
      throw new LinkageError("getrusage", e);
    }
  }

  private static long micros(MemorySegment usage, long timeval) {
    return usage.get(JAVA_LONG, timeval) * 1_000_000 + usage.get(JAVA_INT, timeval + Long.BYTES);
  }

  /** How many files and sockets the process may have open. */
  public static int maxDescriptors() {
    return ask("getdtablesize");
  }

  /** Sets the permissions that the whole process withholds from new files, and returns the old. */
  public static int umask(int mask) {
    try {
      return (int) link("umask", FunctionDescriptor.of(JAVA_INT, JAVA_INT)).invokeExact(mask);
    } catch (Throwable e) {
      throw new LinkageError("umask", e);
    }
  }

  private static int ask(String function) {
    try {
      return (int) link(function, FunctionDescriptor.of(JAVA_INT)).invokeExact();
    } catch (Throwable e) {
      throw new LinkageError(function, e);
    }
  }

  private static OutOfMemoryError refused(long bytes) {
    return new OutOfMemoryError("The system refused " + bytes + " bytes of memory");
  }

  static MethodHandle link(String name, FunctionDescriptor signature, Linker.Option... options) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature, options);
  }
}
