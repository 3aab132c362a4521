package dev.tend.cli.command;

import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.report.GraphSchema;
import dev.tend.control.view.JsonViews;
import dev.tend.control.view.KindReferenceText;
import dev.tend.engine.KindReference;
import dev.tend.kit.json.JsonWriter;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** {@code kinds}, which describes the installed kinds as text, JSON or a JSON Schema. */
final class KindsCommand {
  private KindsCommand() {}

  static int run(CommandInvocation invocation) throws IOException, InterruptedException {
    invocation.deployedPlugins().read();
    ParsedArguments arguments = invocation.arguments();
    List<KindReference> kinds = invocation.engine().kinds();
    List<KindReference.Field> meta = invocation.engine().metaParameters();
    Optional<String> name = arguments.operands().stream().findFirst();
    KindReference one = name.isPresent() ? KindReferenceText.find(name.get(), kinds) : null;
    String text;
    if (arguments.has(Flag.SCHEMA)) {
      text =
          JsonWriter.toText(
              one == null ? GraphSchema.ofGraph(kinds, meta) : GraphSchema.ofKind(one, meta));
    } else if (arguments.has(Flag.JSON)) {
      text = JsonViews.ofKinds(one == null ? kinds : List.of(one), meta);
    } else {
      text = one == null ? KindReferenceText.index(kinds, meta) : KindReferenceText.page(one);
    }
    invocation.console().result(text);
    return 0;
  }
}
