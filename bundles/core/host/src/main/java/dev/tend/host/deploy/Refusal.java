package dev.tend.host.deploy;

/** Why a jar cannot serve. It carries no trace, which would keep the jar's classes loaded. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1L;

  Refusal(String why) {
    super(why, null, false, false);
  }

  String why() {
    return String.valueOf(getMessage());
  }
}
