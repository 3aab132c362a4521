package dev.tend.gapi.puppet.translate;

/** Tend's kinds would not do exactly what Puppet does. The message says why, without secrets. */
public final class Untranslatable extends Exception {
  private static final long serialVersionUID = 1L;

  public Untranslatable(String reason) {
    super(reason, null, false, false);
  }
}
