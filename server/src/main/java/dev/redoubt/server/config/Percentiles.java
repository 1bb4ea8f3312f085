package dev.redoubt.server.config;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Doubles;
import dev.redoubt.protocol.config.Type;
import java.math.BigDecimal;
import java.util.List;

/** A list of numbers from 0 to 100. */
public final class Percentiles implements Type<List<Double>> {
  Percentiles() {}

  /** With no needless digits. */
  public static String spell(double percentile) {
    return BigDecimal.valueOf(percentile).stripTrailingZeros().toPlainString();
  }

  @Override
  public List<Double> parse(List<String> words, List<Double> previous) {
    return words.stream().filter(word -> !word.isEmpty()).map(Percentiles::parse).toList();
  }

  private static double parse(String word) {
    Double percentile = Doubles.tryParse(word);
    if (percentile == null || percentile.isNaN()) {
      throw new IllegalArgumentException("Invalid latency-tracking-info-percentiles parameters");
    }
    if (percentile < 0 || percentile > 100) {
      throw new IllegalArgumentException(
          "latency-tracking-info-percentiles parameters should sit between [0.0,100.0]");
    }
    return percentile;
  }

  @Override
  public String render(List<Double> percentiles) {
    return percentiles.stream().map(Percentiles::spell).collect(joining(" "));
  }

  @Override
  public String syntax() {
    return "percentile...";
  }

  @Override
  public boolean hasManyWords() {
    return true;
  }
}
