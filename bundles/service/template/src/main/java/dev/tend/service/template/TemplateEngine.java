package dev.tend.service.template;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.Value;
import dev.tend.service.template.interpreter.HeaderSettings;
import dev.tend.service.template.interpreter.Interpreter;
import dev.tend.service.template.runtime.RenderState;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Renders Jinja templates and evaluates conditions, set up as in Ansible. A template runs no code
 * and reads no file, its time and output are limited, and no message quotes a value.
 *
 * <p>Make one for each load of a graph, and use it on one thread. It parses each text once, and
 * limits the output of all its templates together to 1 GiB.
 */
public final class TemplateEngine {
  private static final long MAX_TOTAL_OUTPUT = 1 << 30;

  private final Interpreter.ParseCache parsed = new Interpreter.ParseCache();
  private long totalOutput;

  public TemplateEngine() {}

  /**
   * Renders a template.
   *
   * @param source text whose lines end in LF
   * @param place where an inline template is written; for a file, {@link Place#of} that file
   * @throws InvalidGraphException with the line of the first mistake, or as the variables threw it
   */
  public RenderedText render(String source, Place place, TemplateVariables variables)
      throws InvalidGraphException {
    if (source.indexOf('{') < 0 && !source.startsWith(HeaderSettings.PREFIX)) {
      return new RenderedText(new Value.Text(source, false, place), Optional.empty());
    }
    RenderState state = new RenderState(place);
    String text =
        interpreter(state, variables, false, UnaryOperator.identity()).runTemplate(source);
    totalOutput += text.length();
    if (totalOutput > MAX_TOTAL_OUTPUT) {
      throw new InvalidGraphException(place, "the graph's templates make more than 1 GiB in all");
    }
    SecretLocator.Renderer again =
        decoys -> interpreter(new RenderState(place), variables, false, decoys).runTemplate(source);
    List<SecretPart> secretParts =
        state.hasReadSecret() ? new SecretLocator().partsOf(text, again) : List.of();
    return new RenderedText(
        new Value.Text(text, state.hasReadSecret(), place, secretParts), state.missingPart());
  }

  /** Whether an expression without braces, such as {@code port > 1024}, is true. */
  public boolean isTrue(String expression, Place place, TemplateVariables variables)
      throws InvalidGraphException {
    if (expression.stripLeading().startsWith("{{")) {
      throw new InvalidGraphException(place, "a condition is an expression; drop the {{ and }}");
    }
    return interpreter(new RenderState(place), variables, true, UnaryOperator.identity())
        .runCondition(expression);
  }

  private Interpreter interpreter(
      RenderState state,
      TemplateVariables variables,
      boolean forCondition,
      UnaryOperator<Value.Text> replaceSecret) {
    var reader = new VariableReader(variables, state, forCondition, replaceSecret);
    return new Interpreter(parsed, state, reader::get);
  }
}
