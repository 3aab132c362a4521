package dev.tend.resource.archive;

import dev.tend.api.machine.Status;

/** An entry's type and content, as text that the ledger can hold. */
record TypeAndContent(String text) {
  static final TypeAndContent NOTHING = new TypeAndContent("NOTHING ");

  boolean is(Status.Type type) {
    return text.startsWith(type + " ");
  }

  String content() {
    return text.substring(text.indexOf(' ') + 1);
  }
}
