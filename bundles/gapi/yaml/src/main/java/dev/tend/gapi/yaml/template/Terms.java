package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.el.ext.AstDict;
import com.hubspot.jinjava.el.ext.AstRangeBracket;
import com.hubspot.jinjava.el.ext.AstTuple;
import com.hubspot.jinjava.el.ext.NamedParameter;
import com.hubspot.jinjava.objects.collections.PyList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jinjava.de.odysseus.el.tree.Bindings;
import jinjava.de.odysseus.el.tree.impl.ast.AstBracket;
import jinjava.de.odysseus.el.tree.impl.ast.AstDot;
import jinjava.de.odysseus.el.tree.impl.ast.AstFunction;
import jinjava.de.odysseus.el.tree.impl.ast.AstIdentifier;
import jinjava.de.odysseus.el.tree.impl.ast.AstLiteral;
import jinjava.de.odysseus.el.tree.impl.ast.AstMethod;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import jinjava.de.odysseus.el.tree.impl.ast.AstParameters;
import jinjava.javax.el.ELContext;
import org.jspecify.annotations.Nullable;

/** The parts of an expression that look something up. They know plain data, and no Java. */
final class Terms {
  /** A filter or test is parsed as a call with the subject, the interpreter, and its arguments. */
  private static final int FIRST_ARGUMENT = 2;

  private Terms() {}

  static final class Constant extends AstLiteral {
    private final Object value;

    Constant(Object value) {
      this.value = value;
    }

    @Override
    public Object eval(Bindings bindings, ELContext frame) {
      return value;
    }

    @Override
    public void appendStructure(StringBuilder structure, Bindings bindings) {
      structure.append(value);
    }
  }

  static final class Name extends AstIdentifier {
    Name(String name, int index) {
      super(name, index);
    }

    @Override
    public Object eval(Bindings bindings, ELContext frame) {
      return ((Frame) frame).rendering.lookUp(getName());
    }
  }

  static final class Attribute extends AstDot {
    Attribute(AstNode base, String name) {
      super(base, name, false);
    }

    String name() {
      return property;
    }

    @Override
    public Object eval(Bindings bindings, ELContext frame) {
      return Data.part(((Frame) frame).evaluate(prefix), property, describe(prefix), true);
    }
  }

  static final class Index extends AstBracket {
    Index(AstNode base, AstNode key) {
      super(base, key, false, true);
    }

    @Override
    public Object eval(Bindings bindings, ELContext context) {
      Frame frame = (Frame) context;
      Object base = frame.evaluate(prefix);
      String key = Data.text(frame.evaluate(property));
      return Data.part(base, key, describe(prefix), !frame.rendering.hasReadSecret());
    }
  }

  static final class Slice extends AstRangeBracket {
    Slice(AstNode base, AstNode from, AstNode to) {
      super(base, from, to, false, true, true);
    }

    @Override
    public Object eval(Bindings bindings, ELContext context) {
      Frame frame = (Frame) context;
      Object whole = frame.evaluate(prefix);
      int length =
          whole instanceof List<?> list ? list.size() : PythonText.length(Data.text(whole));
      int from = bound(frame, property, length, 0);
      int to = Math.max(from, bound(frame, rangeMax, length, length));
      Object slice =
          whole instanceof List<?> list
              ? new PyList(Data.items(list.subList(from, to)))
              : PythonText.slice(Data.text(whole), from, to);
      frame.rendering.spend(1L + length / 1000);
      return slice;
    }

    private static int bound(Frame frame, @Nullable AstNode node, int length, int fallback) {
      Object given = node == null ? Data.None.NONE : frame.evaluate(node);
      long index = given instanceof Data.None ? fallback : Data.whole(given);
      return Math.clamp(index < 0 ? index + length : index, 0, length);
    }
  }

  static final class Tuple extends AstTuple {
    Tuple(AstParameters items) {
      super(items);
    }

    @Override
    public Object eval(Bindings bindings, ELContext frame) {
      return new Data.Tuple(values((Frame) frame, elements, 0));
    }
  }

  static final class MapLiteral extends AstDict {
    MapLiteral(Map<AstNode, AstNode> entries) {
      super(entries);
    }

    @Override
    public Object eval(Bindings bindings, ELContext context) {
      Frame frame = (Frame) context;
      Map<String, Object> map = new LinkedHashMap<>();
      dict.forEach((key, value) -> map.put(Data.text(frame.evaluate(key)), frame.evaluate(value)));
      return map;
    }
  }

  static final class NamedArgument extends AstLiteral {
    final String name;
    final AstNode value;

    NamedArgument(String name, AstNode value) {
      this.name = name;
      this.value = value;
    }

    @Override
    public Object eval(Bindings bindings, ELContext frame) {
      return new NamedParameter(name, ((Frame) frame).evaluate(value));
    }

    @Override
    public void appendStructure(StringBuilder structure, Bindings bindings) {
      structure.append(name);
    }
  }

  static final class FunctionCall extends AstFunction {
    final AstParameters parameters;

    FunctionCall(String name, int index, AstParameters parameters) {
      super(name, index, parameters);
      this.parameters = parameters;
    }

    @Override
    public Object eval(Bindings bindings, ELContext context) {
      Frame frame = (Frame) context;
      Call call =
          new Call(frame.rendering, getName(), Data.None.NONE, values(frame, parameters, 0));
      return call.checked(Functions.call(call));
    }
  }

  static final class MethodCall extends AstMethod {
    private final Attribute method;
    private final AstParameters parameters;

    MethodCall(Attribute method, AstParameters parameters) {
      super(method, parameters);
      this.method = method;
      this.parameters = parameters;
    }

    @Override
    public Object eval(Bindings bindings, ELContext context) {
      Frame frame = (Frame) context;
      Object subject = frame.evaluate(method.getChild(0));
      return Methods.ALL.apply(
          new Call(frame.rendering, method.name(), subject, values(frame, parameters, 0)));
    }
  }

  static final class FilterCall extends AstMethod {
    private final String name;
    private final AstParameters parameters;

    FilterCall(String name, Attribute method, AstParameters parameters) {
      super(method, parameters);
      this.name = name;
      this.parameters = parameters;
    }

    @Override
    public Object eval(Bindings bindings, ELContext context) {
      Frame frame = (Frame) context;
      Object subject = subject(frame, parameters);
      if ((name.equals("default") || name.equals("d")) && needsNoDefault(subject)) {
        return subject;
      }
      return Filters.apply(
          new Call(frame.rendering, name, subject, values(frame, parameters, FIRST_ARGUMENT)));
    }

    /** Whether the fallback can be left unevaluated, so that it may itself be undefined. */
    private boolean needsNoDefault(Object subject) {
      boolean onlyIfUndefined =
          parameters.getCardinality() == FIRST_ARGUMENT + 1
              && !(parameters.getChild(FIRST_ARGUMENT) instanceof NamedArgument);
      return !(subject instanceof Mistake.Undefined || subject instanceof Data.Omitted)
          && (onlyIfUndefined || Filters.isSet(subject));
    }
  }

  static final class TestCall extends AstMethod {
    private final String name;
    private final boolean negated;
    private final AstParameters parameters;

    TestCall(String name, Attribute method, AstParameters parameters) {
      super(method, parameters);
      this.name = name;
      this.negated = method.name().equals("evaluateNegated");
      this.parameters = parameters;
    }

    @Override
    public Object eval(Bindings bindings, ELContext context) {
      Frame frame = (Frame) context;
      Object subject = subject(frame, parameters);
      List<Object> arguments = values(frame, parameters, FIRST_ARGUMENT);
      // The parser takes several arguments of a test for one tuple.
      if (!name.equals("in")
          && !arguments.isEmpty()
          && parameters.getChild(FIRST_ARGUMENT) instanceof AstTuple) {
        arguments = Data.items(arguments.getFirst());
      }
      return negated != Tests.passes(new Call(frame.rendering, name, subject, arguments));
    }
  }

  /**
   * The subject of a filter or test, or the mistake if it is undefined: some of them excuse that.
   */
  private static Object subject(Frame frame, AstParameters parameters) {
    try {
      return frame.evaluate(parameters.getChild(0));
    } catch (Mistake.Undefined undefined) {
      return undefined;
    }
  }

  private static List<Object> values(Frame frame, AstParameters parameters, int first) {
    List<Object> values = new ArrayList<>();
    for (int i = first; i < parameters.getCardinality(); i++) {
      values.add(frame.evaluate(parameters.getChild(i)));
    }
    return values;
  }

  private static String describe(AstNode node) {
    if (node instanceof Attribute attribute) {
      return describe(attribute.getChild(0)) + "." + attribute.name();
    } else if (node instanceof Index index) {
      return describe(index.getChild(0)) + "[...]";
    }
    return node instanceof Name name ? name.getName() : "the value";
  }
}
