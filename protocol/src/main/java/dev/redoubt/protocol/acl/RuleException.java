package dev.redoubt.protocol.acl;

/** A rule that cannot be applied. The reason never quotes it, since it may be a password. */
final class RuleException extends RuntimeException {
  RuleException(String reason) {
    super(reason, null, false, false);
  }

  static RuleException syntax() {
    return new RuleException("Syntax error");
  }

  static RuleException unknownName() {
    return new RuleException("Unknown command or category name in ACL");
  }

  static RuleException afterEverything(String things, String list) {
    return new RuleException(
        ("Adding a pattern after the * pattern (or the 'all%s' flag) is not valid and does not have"
                + " any effect. Try 'reset%s' to start with an empty list of %s")
            .formatted(things, things, list));
  }
}
