package dev.tend.control.view;

import dev.tend.api.Failure;
import dev.tend.api.graph.Spelling;
import dev.tend.control.output.PlainText;
import dev.tend.engine.KindReference;
import java.util.List;
import java.util.Optional;

/** The reference of kinds, as text for a terminal. */
public final class KindReferenceText {
  private static final int NAME_COLUMN = 17;

  private KindReferenceText() {}

  public static KindReference find(String name, List<KindReference> kinds) throws Failure {
    for (KindReference kind : kinds) {
      if (kind.name().equalsIgnoreCase(name)) {
        return kind;
      }
    }
    String hint = Spelling.hint(name, kinds.stream().map(KindReference::name).toList());
    throw new Failure("the kind \"" + name + "\" is not installed" + hint);
  }

  public static String index(List<KindReference> kinds, List<KindReference.Field> meta) {
    StringBuilder page = new StringBuilder("Kinds (tend kinds KIND lists the fields of one):\n");
    kinds.forEach(kind -> entry(page, kind.name(), kind.doc()));
    page.append("\nEvery resource also takes these, under meta:\n");
    meta.forEach(field -> field(page, field));
    return page.toString().stripTrailing();
  }

  public static String page(KindReference kind) {
    StringBuilder page = new StringBuilder(PlainText.wrap(kind.name() + ": ", 0, kind.doc()));
    page.append("\nFields:\n");
    kind.fields().forEach(field -> field(page, field));
    if (!kind.outputs().isEmpty()) {
      page.append("\nOutputs, read with !ref ").append(kind.name()).append("[NAME].OUTPUT:\n");
      kind.outputs().forEach(output -> entry(page, output.name(), output.doc()));
    }
    return page.toString().stripTrailing();
  }

  private static void field(StringBuilder page, KindReference.Field field) {
    Optional<String> shown = field.defaultValue().map(text -> text.isEmpty() ? "empty" : text);
    String unset = field.required() ? "; required" : shown.map("; default: "::concat).orElse("");
    entry(page, field.name(), field.doc() + " (" + field.type() + unset + ")");
  }

  private static void entry(StringBuilder page, String name, String text) {
    String head = "  %-14s ".formatted(name);
    if (head.length() > NAME_COLUMN) {
      page.append(head.stripTrailing()).append('\n');
      head = " ".repeat(NAME_COLUMN);
    }
    page.append(PlainText.wrap(head, NAME_COLUMN, text));
  }
}
