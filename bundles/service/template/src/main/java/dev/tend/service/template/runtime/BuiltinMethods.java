package dev.tend.service.template.runtime;

/** The methods of Python's text, lists and maps. */
public final class BuiltinMethods {
  public static final BuiltinTable ALL = new BuiltinTable("method");

  static {
    TextMethods.addTo(ALL);
    CollectionMethods.addTo(ALL);
  }

  private BuiltinMethods() {}
}
