package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.RenderState.Source;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TemplateFunction;
import dev.tend.service.template.runtime.TemplateObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of a template and of those that it extends, which share their top names and their blocks.
 * An included or imported template has a run of its own. As a value, it is the template's {@code
 * self}.
 */
final class TemplateRun implements TemplateObject {
  /** A template, and where it comes from. */
  record Loaded(ParsedTemplate template, Source source) {}

  private record Definition(LinkStatements.Block block, Source source) {}

  /** The name under which a block keeps the scope that it was given. No template can write it. */
  private static final String BLOCK_CONTEXT = "the context of the block";

  private final Interpreter interpreter;
  private final HeaderSettings settings;
  private final boolean seesVariables;
  private final LocalScope top;

  /** For each block's name, its definitions, from the child's to the furthest parent's. */
  private final Map<String, List<Definition>> blocks = new HashMap<>();

  private @Nullable Loaded parent;

  TemplateRun(
      Interpreter interpreter,
      HeaderSettings settings,
      @Nullable LocalScope context,
      boolean seesVariables) {
    this.interpreter = interpreter;
    this.settings = settings;
    this.seesVariables = seesVariables;
    this.top = new LocalScope(context, this, false);
  }

  HeaderSettings settings() {
    return settings;
  }

  boolean seesVariables() {
    return seesVariables;
  }

  LocalScope top() {
    return top;
  }

  String render(Loaded loaded) {
    loaded
        .template()
        .blocks()
        .forEach((name, block) ->
            blocks
                .computeIfAbsent(name, _ -> new ArrayList<>())
                .add(new Definition(block, loaded.source())));
    return interpreter.inSource(
        loaded.source(),
        top,
        () -> {
          String text = interpreter.render(loaded.template().statements());
          Loaded next = parent;
          parent = null;
          return next == null ? text : text + render(next);
        });
  }

  boolean hasParent() {
    return parent != null;
  }

  void extend(Loaded parent) {
    if (hasParent()) {
      throw new TemplateException("a template extends only one other; remove one {% extends %}");
    }
    this.parent = parent;
  }

  /** What a block that is not scoped sees: the same as the block around it, or the top names. */
  LocalScope contextAround(LocalScope here) {
    return here.get(BLOCK_CONTEXT) instanceof LocalScope context && context.run().equals(this)
        ? context
        : top;
  }

  /** Renders a definition of a block: at level 0 the child's, and then those that it replaces. */
  String renderBlock(String name, int level, LocalScope context) {
    List<Definition> definitions = blocks.getOrDefault(name, List.of());
    Definition definition = definitions.get(level);
    if (definition.block().required()) {
      throw new TemplateException(
          "the block \"" + name + "\" is required; define it in the template that extends this");
    }
    LocalScope scope = context.capturing();
    scope.put(BLOCK_CONTEXT, context);
    scope.put("super", blockAt(name, level + 1, context));
    return interpreter.inSource(
        definition.source(), scope, () -> interpreter.render(definition.block().body()));
  }

  private Object blockAt(String name, int level, LocalScope context) {
    return level < blocks.getOrDefault(name, List.of()).size()
        ? new BlockReference(this, name, level, context)
        : new TemplateException.Undefined("no parent template has a block \"" + name + "\"");
  }

  @Override
  public @Nullable Object attribute(String name) {
    return blocks.containsKey(name) ? blockAt(name, 0, top) : null;
  }

  private record BlockReference(TemplateRun run, String name, int level, LocalScope context)
      implements TemplateFunction, TemplateObject {
    @Override
    public Object call(List<Object> arguments) {
      return run.renderBlock(name, level, context);
    }

    @Override
    public @Nullable Object attribute(String attribute) {
      return attribute.equals("super") ? run.blockAt(name, level + 1, context) : null;
    }
  }
}
