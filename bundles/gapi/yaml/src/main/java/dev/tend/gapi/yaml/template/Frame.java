package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.el.TruthyTypeConverter;
import jinjava.de.odysseus.el.tree.Bindings;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import jinjava.javax.el.CompositeELResolver;
import jinjava.javax.el.ELContext;
import jinjava.javax.el.ELResolver;
import jinjava.javax.el.FunctionMapper;
import jinjava.javax.el.VariableMapper;
import org.jspecify.annotations.Nullable;

/** Carries a rendering through the library's expression nodes. It offers them no Java object. */
final class Frame extends ELContext {
  private static final Bindings BINDINGS = new Bindings(null, null, new TruthyTypeConverter());

  final Rendering rendering;

  Frame(Rendering rendering) {
    this.rendering = rendering;
  }

  Object evaluate(AstNode node) {
    Object value = node.eval(BINDINGS, this);
    return value == null ? Data.None.NONE : value;
  }

  /** The nodes of lists ask this for the interpreter, and for nothing else. */
  @Override
  public ELResolver getELResolver() {
    return new CompositeELResolver() {
      @Override
      public Object getValue(ELContext context, Object base, Object property) {
        return rendering;
      }
    };
  }

  @Override
  public @Nullable FunctionMapper getFunctionMapper() {
    return null;
  }

  @Override
  public @Nullable VariableMapper getVariableMapper() {
    return null;
  }
}
