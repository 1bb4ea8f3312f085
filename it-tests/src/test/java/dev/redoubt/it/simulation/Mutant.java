package dev.redoubt.it.simulation;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** A copy of the state machines and the simulation, in which one source file has been altered. */
final class Mutant extends ClassLoader {
  private static final Pattern COPIED =
      Pattern.compile(
          "dev\\.redoubt\\.(replication\\.group|sentinel\\.(group|raft)|it\\.simulation)\\..*");

  private final Path classes;

  /**
   * Compiles the altered file.
   *
   * @param type its package below {@code dev.redoubt} and its name, such as {@code
   *     sentinel.group.Roster}
   * @param right text that occurs once in it, however it is wrapped
   */
  Mutant(String type, String right, String wrong, Path scratch) throws IOException {
    super(Mutant.class.getClassLoader());
    classes = scratch;
    Path source =
        find(
            type.split("\\.", -1)[0]
                + "/src/main/java/dev/redoubt/"
                + type.replace('.', '/')
                + ".java");
    String text = Files.readString(source);
    Matcher place = Pattern.compile(Pattern.quote(right).replace(" ", "\\E\\s+\\Q")).matcher(text);
    if (place.results().count() != 1) {
      throw new IllegalArgumentException(source + " does not say just once: " + right);
    }
    Path altered = scratch.resolve(source.getFileName());
    Files.writeString(altered, place.replaceFirst(Matcher.quoteReplacement(wrong)));
    String[] arguments = {"-proc:none", "-d", scratch.toString(), altered.toString()};
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
      throw new IllegalArgumentException("this does not compile: " + wrong);
    }
  }

  LongConsumer simulation() throws ReflectiveOperationException {
    return (LongConsumer) loadClass(Simulation.class.getName()).getConstructor().newInstance();
  }

  /** Runs one test of {@link RacesTest}. What it throws is the cause of what this throws. */
  void race(String test) throws ReflectiveOperationException {
    Constructor<?> constructor = loadClass(RacesTest.class.getName()).getDeclaredConstructor();
    constructor.setAccessible(true);
    Object scenario = constructor.newInstance();
    call(scenario, Scenario.class, "setUp");
    try {
      call(scenario, RacesTest.class, test);
    } finally {
      call(scenario, Scenario.class, "tearDown");
    }
  }

  private void call(Object target, Class<?> owner, String name)
      throws ReflectiveOperationException {
    Method method = loadClass(owner.getName()).getDeclaredMethod(name);
    method.setAccessible(true);
    method.invoke(target);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!COPIED.matcher(name).matches()) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded == null ? copy(name) : loaded;
  }

  private Class<?> copy(String name) {
    String file = name.replace('.', '/') + ".class";
    Path altered = classes.resolve(file);
    try (InputStream in =
        Files.exists(altered) ? Files.newInputStream(altered) : getResourceAsStream(file)) {
      byte[] bytes = in.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path find(String inRepository) {
    Path folder = Path.of("").toAbsolutePath();
    while (!Files.exists(folder.resolve(inRepository))) {
      folder = folder.getParent();
    }
    return folder.resolve(inRepository);
  }
}
