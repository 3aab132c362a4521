package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.el.ext.CollectionMembershipOperator;
import com.hubspot.jinjava.el.ext.CollectionNonMembershipOperator;
import com.hubspot.jinjava.el.ext.ExtendedParser;
import com.hubspot.jinjava.el.ext.PowerOfOperator;
import com.hubspot.jinjava.el.ext.StringConcatOperator;
import com.hubspot.jinjava.el.ext.TruncDivOperator;
import java.util.function.BinaryOperator;
import jinjava.de.odysseus.el.tree.impl.Builder;
import jinjava.de.odysseus.el.tree.impl.Scanner;
import jinjava.de.odysseus.el.tree.impl.Scanner.ScanException;
import jinjava.de.odysseus.el.tree.impl.ast.AstBinary;
import jinjava.de.odysseus.el.tree.impl.ast.AstBracket;
import jinjava.de.odysseus.el.tree.impl.ast.AstDot;
import jinjava.de.odysseus.el.tree.impl.ast.AstFunction;
import jinjava.de.odysseus.el.tree.impl.ast.AstIdentifier;
import jinjava.de.odysseus.el.tree.impl.ast.AstMethod;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import jinjava.de.odysseus.el.tree.impl.ast.AstParameters;
import jinjava.de.odysseus.el.tree.impl.ast.AstProperty;
import jinjava.de.odysseus.el.tree.impl.ast.AstUnary;
import jinjava.javax.el.ELException;
import org.jspecify.annotations.Nullable;

/** The library's expression parser, with Jinja's precedence, building the strict {@link Terms}. */
final class Grammar extends ExtendedParser {
  private static final Builder FEATURES = new Builder(Builder.Feature.METHOD_INVOCATIONS);

  /** An operand that is already parsed, and is to take one more filter or test. */
  private @Nullable AstNode operand;

  private Grammar(String expression) {
    super(FEATURES, "#{" + expression + " }");
    define(StringConcatOperator.TOKEN, ExtensionPoint.ADD, Operators::concatenate);
    define(TruncDivOperator.TOKEN, ExtensionPoint.MUL, Operators::floorDivide);
    define(CollectionMembershipOperator.TOKEN, ExtensionPoint.CMP, Operators::isIn);
    define(
        CollectionNonMembershipOperator.TOKEN, ExtensionPoint.CMP, (a, b) -> !Operators.isIn(a, b));
  }

  static AstNode parse(String expression) {
    try {
      return (AstNode) new Grammar(expression).tree().getRoot();
    } catch (ScanException | ParseException | ELException malformed) {
      throw new Mistake(
          "cannot read the expression \""
              + expression.strip().replaceAll("\\s+", " ")
              + "\"; check its operators, brackets and quotes");
    }
  }

  private void define(
      Scanner.ExtensionToken token, ExtensionPoint level, BinaryOperator<Object> operation) {
    putExtensionHandler(
        token,
        new ExtensionHandler(level) {
          @Override
          public AstNode createAstNode(AstNode... sides) {
            return new AstBinary(sides[0], sides[1], Operators.eager(operation));
          }
        });
  }

  @Override
  protected Scanner createScanner(String expression) {
    return new Words(expression);
  }

  /** So that {@code 1.10} in an expression is what {@code 1.10} in a variable is. */
  @Override
  protected AstNode literal() throws ScanException, ParseException {
    if (getToken().getSymbol() == Scanner.Symbol.FLOAT) {
      String text = consumeToken().getImage();
      return new Terms.Constant(new Typed(text, parseFloat(text)));
    } else if (getToken().getSymbol() == Scanner.Symbol.NULL) {
      consumeToken();
      return new Terms.Constant(Data.None.NONE);
    }
    return super.literal();
  }

  /** In Jinja, {@code not a in b} denies the whole comparison. */
  @Override
  protected AstNode eq(boolean required) throws ScanException, ParseException {
    if (getToken().getSymbol() != Scanner.Symbol.NOT) {
      return super.eq(required);
    }
    consumeToken();
    return createAstUnary(eq(true), AstUnary.NOT);
  }

  /** Lets a test follow filters, as in {@code list | length is even}. */
  @Override
  protected AstNode filter(boolean required) throws ScanException, ParseException {
    AstNode node = super.filter(required);
    if (node != null && getToken().getImage().equals("is")) {
      operand = node;
      node = super.filter(true);
    }
    while (node != null && getToken().getImage().equals(PowerOfOperator.TOKEN.getImage())) {
      consumeToken();
      node = new AstBinary(node, super.filter(true), Operators.eager(Operators::power));
    }
    return node;
  }

  @Override
  protected AstNode unary(boolean required) throws ScanException, ParseException {
    AstNode parsed = operand;
    operand = null;
    return parsed == null ? super.unary(required) : parsed;
  }

  @Override
  protected AstUnary createAstUnary(AstNode child, AstUnary.Operator operator) {
    return new AstUnary(
        child,
        operator.equals(AstUnary.NEG)
            ? (_, frame, node) -> Operators.subtract(0L, ((Frame) frame).evaluate(node))
            : operator);
  }

  @Override
  protected AstBinary createAstBinary(AstNode left, AstNode right, AstBinary.Operator operator) {
    return new AstBinary(left, right, Operators.inPlaceOf(operator));
  }

  @Override
  protected AstIdentifier createAstIdentifier(String name, int index) {
    return new Terms.Name(name, index);
  }

  @Override
  protected AstDot createAstDot(AstNode base, String property, boolean lvalue) {
    return new Terms.Attribute(base, property);
  }

  @Override
  protected AstBracket createAstBracket(AstNode base, AstNode key, boolean lvalue, boolean strict) {
    return new Terms.Index(base, key);
  }

  @Override
  protected AstFunction createAstFunction(String name, int index, AstParameters parameters) {
    return new Terms.FunctionCall(name, index, parameters);
  }

  @Override
  protected AstMethod createAstMethod(AstProperty target, AstParameters parameters) {
    if (!(target instanceof Terms.Attribute method)) {
      throw new Mistake("an item of a list or map cannot be called");
    }
    // The library writes a filter or a test as a method of a name with a prefix.
    String owner = method.getChild(0) instanceof AstIdentifier name ? name.getName() : "";
    if (owner.startsWith(FILTER_PREFIX)) {
      return new Terms.FilterCall(owner.substring(FILTER_PREFIX.length()), method, parameters);
    } else if (owner.startsWith(EXPTEST_PREFIX)) {
      return new Terms.TestCall(owner.substring(EXPTEST_PREFIX.length()), method, parameters);
    }
    return new Terms.MethodCall(method, parameters);
  }
}
