package dev.redoubt.benchmark.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.redoubt.cli.bench.load.Crowd;
import dev.redoubt.cli.bench.load.Filler;
import dev.redoubt.cli.bench.load.Template;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns the text of a workload into templates, for one server. Words are separated by spaces, and
 * commands that travel together by semicolons.
 *
 * <pre>
 * {user}       any number in the data set's range "user"; in a filling step, each in turn
 * {~user}      the same, but skewed: the chance of a number falls as 1/n
 * {=user}      the number that the latest {user} got; {=next} likewise
 * {next}       a number that this server has not been sent before
 * {100..999}   any number between these
 * {8B} {1KB}   that many letters
 * {name.lua}   the digest of that script, which is loaded first
 * {+name.lua}  its text
 * </pre>
 *
 * <p>A name's numbers are padded with zeros, so write {@code 1{user}} for an integer.
 */
public final class Notation {
  /** Each of the servers takes a number of 48 bits for some place in a scan. */
  static final String ANY_CURSOR = "{100000000000000..281000000000000}";

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^}]+}");
  private static final Pattern SIZE = Pattern.compile("(\\d+)([KM]?)B");
  private static final Pattern INTERVAL = Pattern.compile("(\\d+)\\.\\.(\\d+)");
  private static final String NEXT = "next";
  private static final int NEXT_DIGITS = 10;

  private final long cap;
  private final UnaryOperator<String> scriptLoader;
  private final SplittableRandom random = new SplittableRandom(1);
  private long next;

  /** A filling step, and how often to send it. */
  public record Step(Template template, long count) {}

  /**
   * @param cap the most that any range or crowd may have
   * @param scriptLoader loads a script's text, and gives its digest
   */
  public Notation(long cap, UnaryOperator<String> scriptLoader) {
    this.cap = cap;
    this.scriptLoader = scriptLoader;
  }

  public Crowd crowd(Role role, DataSet data) {
    return new Crowd(
        (int) Math.min(role.connections(), cap),
        role.depth(),
        commands(role.greeting()),
        role.mix().stream().map(text -> template(text, data)).toList());
  }

  private Template template(String text, DataSet data) {
    Map<String, Draw> latest = new HashMap<>();
    return new Template(commands(text), PLACEHOLDER, found -> filler(inside(found), data, latest));
  }

  /** The names count like the wheels of an odometer, the last one fastest. */
  public Step step(String text, DataSet data) {
    List<String> names =
        PLACEHOLDER
            .matcher(text)
            .results()
            .map(MatchResult::group)
            .map(Notation::inside)
            .filter(data.ranges()::containsKey)
            .distinct()
            .toList();
    Map<String, Long> strides = new HashMap<>();
    long count = 1;
    for (String name : names.reversed()) {
      strides.put(name, count);
      count *= size(data, name);
    }
    Map<String, Draw> latest = new HashMap<>();
    Template template =
        new Template(
            commands(text),
            PLACEHOLDER,
            found -> {
              String name = inside(found);
              Long stride = strides.get(name);
              return stride == null ? filler(name, data, latest) : wheel(size(data, name), stride);
            });
    return new Step(template, count);
  }

  private static Filler wheel(long size, long stride) {
    long[] turns = {0};
    return new Filler.Digits(digits(size - 1), () -> turns[0]++ / stride % size);
  }

  private Filler filler(String text, DataSet data, Map<String, Draw> latest) {
    Matcher size = SIZE.matcher(text);
    if (size.matches()) {
      int unit = size.group(2).isEmpty() ? 1 : size.group(2).equals("K") ? 1 << 10 : 1 << 20;
      return Filler.letters(Integer.parseInt(size.group(1)) * unit);
    }
    Matcher interval = INTERVAL.matcher(text);
    if (interval.matches()) {
      long least = Long.parseLong(interval.group(1));
      long most = Long.parseLong(interval.group(2));
      return new Filler.Digits(digits(most), () -> least + uniform(most - least + 1));
    }
    if (text.startsWith("+")) {
      return new Filler.Text(resource(text.substring(1)));
    }
    if (text.endsWith(".lua")) {
      return new Filler.Text(scriptLoader.apply(resource(text)));
    }
    if (text.startsWith("=")) {
      Draw earlier = requireNonNull(latest.get(text.substring(1)), text);
      return new Filler.Digits(earlier.width, () -> earlier.value);
    }
    String name = text.replace("~", "");
    Draw draw =
        name.equals(NEXT) ? new Draw(NEXT_DIGITS, () -> next++) : draw(text, size(data, name));
    latest.put(name, draw);
    return new Filler.Digits(draw.width, draw);
  }

  private Draw draw(String text, long size) {
    double logarithm = Math.log(size + 1.0);
    LongSupplier skewed =
        () -> Math.min(size, (long) Math.exp(random.nextDouble() * logarithm)) - 1;
    return new Draw(digits(size - 1), text.startsWith("~") ? skewed : () -> uniform(size));
  }

  private long uniform(long bound) {
    return Filler.below(bound, random.nextLong());
  }

  private long size(DataSet data, String name) {
    return Math.min(cap, requireNonNull(data.ranges().get(name), name));
  }

  private static int digits(long number) {
    return Long.toString(number).length();
  }

  private static String inside(String placeholder) {
    return placeholder.substring(1, placeholder.length() - 1);
  }

  private static List<List<String>> commands(String text) {
    return Splitter.on(';')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(text)
        .map(Splitter.on(' ')::splitToList)
        .toList();
  }

  private static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(Notation.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Remembers its latest number. */
  private static final class Draw implements LongSupplier {
    final int width;
    private final LongSupplier numbers;
    long value;

    Draw(int width, LongSupplier numbers) {
      this.width = width;
      this.numbers = numbers;
    }

    @Override
    public long getAsLong() {
      value = numbers.getAsLong();
      return value;
    }
  }
}
