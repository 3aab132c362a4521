package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.BuiltinFunctions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TemplateFunction;
import dev.tend.service.template.runtime.TemplateObject;
import org.jspecify.annotations.Nullable;

/** Gives a name its value: a local one, a variable, or else one that the language provides. */
record NameResolver(Interpreter interpreter) {
  private static final String WITHOUT_CONTEXT =
      "this file sees variables only if the tag that names it ends in \"with context\"";

  Object lookUp(String name) {
    Object value = find(name, true);
    if (value instanceof TemplateException.Undefined undefined) {
      throw undefined;
    }
    return value;
  }

  /**
   * The same for {@code default} and {@code is defined}, so it may give an undefined value. A graph
   * that has its own default for {@code ansible_managed}, say, gets that default.
   */
  Object lookUpIfDeclared(String name) {
    try {
      return find(name, Dialect.isAnsible());
    } catch (TemplateException.Undefined undefined) {
      return undefined;
    }
  }

  private Object find(String name, boolean alsoProvided) {
    boolean seesVariables = interpreter.locals().run().seesVariables();
    Object value = interpreter.locals().get(name);
    value = value == null && seesVariables ? interpreter.inputs().variable(name) : value;
    value = value == null && alsoProvided ? provided(name) : value;
    if (value != null) {
      return value;
    }
    return TemplateException.misspelling(
        new TemplateException.Undefined(() ->
            seesVariables
                ? interpreter.inputs().explainUndefined(name)
                : '"' + name + "\" is undefined; " + WITHOUT_CONTEXT));
  }

  private @Nullable Object provided(String name) {
    return switch (name) {
      case "self" -> interpreter.locals().run();
      case "omit" -> BuiltinFunctions.OMIT;
      case "vars" -> (TemplateObject) interpreter.inputs()::variable;
      case "ansible_managed" -> "Ansible managed";
      case "range", "dict", "namespace", "cycler", "joiner", "lookup", "query" ->
          Dialect.isAnsible()
              ? (TemplateFunction) values -> CallExpressions.function(name, values, interpreter)
              : null;
      default -> null;
    };
  }
}
