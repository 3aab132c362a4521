package dev.tend.service.template;

import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Value;
import java.util.Optional;

/**
 * What a template gave.
 *
 * @param text secret if a secret was read, with the parts marked that come from one
 * @param missingPart where the template first printed nothing because a value was {@code none}.
 *     That may be harmless in a file's content. In a path or a command, report the problem.
 */
public record RenderedText(Value.Text text, Optional<Problem> missingPart) {}
