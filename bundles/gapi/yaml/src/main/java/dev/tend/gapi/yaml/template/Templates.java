package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.el.JinjavaProcessors;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.util.ObjectTruthValue;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.SecretPart;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.syntax.YamlNode.Scalar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import org.jspecify.annotations.Nullable;

/** Renders the templates and conditions of one load, parsing each text once. */
public final class Templates {
  /** What a first line of settings starts with. */
  public static final String HEADER = "#jinja2:";

  private static final long MOST_OUTPUT = 1 << 30;

  private final Jinjava library = library();
  private final Map<String, com.hubspot.jinjava.tree.Node> trees = new HashMap<>();
  private final Map<String, AstNode> expressions = new HashMap<>();
  private long output;

  /**
   * Renders a template. The result is secret if a secret was read.
   *
   * @param place where an inline template is written; for a file, the file as a whole
   */
  public YamlNode render(String source, Place place, Names names) throws InvalidGraphException {
    Rendering rendering = new Rendering(library, expressions, names, place, false);
    String text = textOf(source, place, rendering);
    output += text.length();
    if (output > MOST_OUTPUT) {
      throw new InvalidGraphException(place, "the graph's templates make more than 1 GiB in all");
    }
    List<SecretPart> secretParts =
        rendering.hasReadSecret()
            ? SecretLocator.partsOf(text, decoys -> textWith(decoys, source, place, names))
            : List.of();
    Scalar result = new Scalar(text, true, rendering.hasReadSecret(), place, secretParts);
    rendering.notePathWithoutLastPart(source, text);
    Problem blank = rendering.blank();
    return blank == null ? result : new YamlNode.IncompleteText(result, blank);
  }

  private String textOf(String source, Place place, Rendering rendering)
      throws InvalidGraphException {
    String text =
        run(
            rendering,
            place,
            it -> it.renderAll(trees.computeIfAbsent(source, it::parse).getChildren()));
    return Normalizer.withFinalLineBreaks(text, source);
  }

  /** Null if the template cannot work with a decoy, as when it decodes a secret. */
  private @Nullable String textWith(
      UnaryOperator<Scalar> decoys, String source, Place place, Names names) {
    Rendering rendering = new Rendering(library, expressions, names, place, false);
    rendering.replaceSecrets(decoys);
    try {
      return textOf(source, place, rendering);
    } catch (InvalidGraphException _) {
      return null;
    }
  }

  /** Whether an expression is true. */
  public boolean holds(String expression, Place place, Names names) throws InvalidGraphException {
    if (expression.stripLeading().startsWith("{{")) {
      throw new InvalidGraphException(place, "a condition is an expression; drop the {{ and }}");
    }
    return run(
        new Rendering(library, expressions, names, place, true),
        place,
        it -> ObjectTruthValue.evaluate(it.resolveELExpression(expression, 1)));
  }

  private static <T> T run(Rendering rendering, Place place, Function<Rendering, T> work)
      throws InvalidGraphException {
    try (var _ = JinjavaInterpreter.closeablePushCurrent(rendering).get()) {
      return work.apply(rendering);
    } catch (RuntimeException | StackOverflowError failure) {
      throw Complaints.about(failure, place, rendering.getLineNumber());
    }
  }

  private static Jinjava library() {
    JinjavaConfig config =
        JinjavaConfig.newBuilder()
            .withNestedInterpretationEnabled(false)
            .withMaxOutputSize(Data.LONGEST_TEXT)
            .withMaxListSize(Data.LONGEST_LIST)
            .withLegacyOverrides(
                LegacyOverrides.newBuilder()
                    .withEvaluateMapKeys(true)
                    .withUseNaturalOperatorPrecedence(true)
                    .withParseWhitespaceControlStrictly(true)
                    .withAllowAdjacentTextNodes(true)
                    .build())
            .withProcessors(
                JinjavaProcessors.newBuilder()
                    .withNodePreProcessor((node, it) -> ((Rendering) it).enter(node))
                    .build())
            .build();
    // The library finds its own parser by name, and in Felix only this bundle's loader has it.
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    thread.setContextClassLoader(Templates.class.getClassLoader());
    try {
      Jinjava library = new Jinjava(config);
      library.registerTag(new ForStatement());
      library.registerTag(new SetStatement());
      library.registerTag(new MacroStatement());
      return library;
    } finally {
      thread.setContextClassLoader(outer);
    }
  }
}
