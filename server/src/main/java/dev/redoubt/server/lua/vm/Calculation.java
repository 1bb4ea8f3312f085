package dev.redoubt.server.lua.vm;

import org.jspecify.annotations.Nullable;

/** One operation of arithmetic. In a tree of them only the root's result is boxed. */
final class Calculation extends Node {
  private final Site site;
  private final Arithmetic operation;
  private final Node left;
  private final Node right;

  Calculation(Site site, Arithmetic operation, Node left, Node right) {
    this.site = site;
    this.operation = operation;
    this.left = left;
    this.right = right;
  }

  @Override
  @Nullable Object compute(Frame frame) {
    return frame.box(calculate(frame));
  }

  /** As {@link Node#number}. */
  double calculate(Frame frame) {
    double first = left.number(frame);
    if (Double.isNaN(first)) {
      return inFull(frame, frame.box(first), right.value(frame));
    }
    double second = right.number(frame);
    if (Double.isNaN(second)) {
      return inFull(frame, first, frame.box(second));
    }
    double result = operation.apply(first, second);
    return Double.isNaN(result) ? frame.unbox(result) : result;
  }

  private double inFull(Frame frame, @Nullable Object first, @Nullable Object second) {
    return frame.unbox(frame.machine.operators.arithmetic(site, operation, first, second));
  }
}
