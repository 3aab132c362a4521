package dev.tend.service.template.interpreter;

import dev.tend.service.template.interpreter.TemplateRun.Loaded;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.RenderState.Source;
import dev.tend.service.template.runtime.TemplateException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds and parses the files that the current line names. */
record TemplateLoader(Interpreter interpreter) {
  static final String TEMPLATES = "templates";

  TemplateInputs.@Nullable File file(Object name, String subfolder) {
    interpreter.state().countSteps(100);
    return interpreter.inputs().file(Conversions.toText(name), subfolder);
  }

  /**
   * The template of that name, or the first of a list that exists.
   *
   * @param verb how messages say that it was reached, such as "included"
   */
  @Nullable Loaded find(Object names, String verb) {
    HeaderSettings settings = interpreter.locals().run().settings();
    for (Object name : names instanceof List<?> list ? list : List.of(names)) {
      TemplateInputs.File file = Conversions.isDefined(name) ? file(name, TEMPLATES) : null;
      if (file != null) {
        RenderState state = interpreter.state();
        return parse(file, verb, () -> interpreter.parsed().included(file.text(), settings, state));
      }
    }
    return null;
  }

  Loaded require(Object names, String verb) {
    Loaded found = find(names, verb);
    if (found == null) {
      throw missing(names, TEMPLATES);
    }
    return found;
  }

  /** A template that is rendered by itself, and so has a header of its own. */
  Loaded standalone(TemplateInputs.File file) {
    return parse(
        file, "looked up", () -> interpreter.parsed().template(file.text(), interpreter.state()));
  }

  TemplateException missing(Object names, String subfolder) {
    if (names instanceof List) {
      return new TemplateException("none of these files exists; check their names");
    }
    return new TemplateException(
        "there is no file %s; put it beside this template, or in %s/"
            .formatted(interpreter.quoteUnlessSecret(Conversions.toText(names)), subfolder));
  }

  private Loaded parse(TemplateInputs.File file, String verb, Supplier<ParsedTemplate> parser) {
    String user = verb + " from " + interpreter.state().place();
    String earlier = interpreter.state().source().usedFrom();
    // In a loop of files, each user is named only once.
    String chain =
        earlier.contains(user) ? earlier : earlier.isEmpty() ? user : user + ", " + earlier;
    Source source = new Source(file.place(), chain);
    return new Loaded(interpreter.inSource(source, interpreter.locals(), parser), source);
  }
}
