package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.el.ext.AdditionOperator;
import com.hubspot.jinjava.el.ext.AstDict;
import com.hubspot.jinjava.el.ext.AstRangeBracket;
import com.hubspot.jinjava.el.ext.CollectionMembershipOperator;
import com.hubspot.jinjava.el.ext.CollectionNonMembershipOperator;
import com.hubspot.jinjava.el.ext.ExtendedParser;
import com.hubspot.jinjava.el.ext.NamedParameterOperator;
import com.hubspot.jinjava.el.ext.PowerOfOperator;
import com.hubspot.jinjava.el.ext.StringConcatOperator;
import com.hubspot.jinjava.el.ext.TruncDivOperator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import jinjava.de.odysseus.el.tree.impl.Builder;
import jinjava.de.odysseus.el.tree.impl.Scanner;
import jinjava.de.odysseus.el.tree.impl.Scanner.ScanException;
import jinjava.de.odysseus.el.tree.impl.ast.AstBinary;
import jinjava.de.odysseus.el.tree.impl.ast.AstBracket;
import jinjava.de.odysseus.el.tree.impl.ast.AstChoice;
import jinjava.de.odysseus.el.tree.impl.ast.AstDot;
import jinjava.de.odysseus.el.tree.impl.ast.AstFunction;
import jinjava.de.odysseus.el.tree.impl.ast.AstIdentifier;
import jinjava.de.odysseus.el.tree.impl.ast.AstMethod;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import jinjava.de.odysseus.el.tree.impl.ast.AstNull;
import jinjava.de.odysseus.el.tree.impl.ast.AstParameters;
import jinjava.de.odysseus.el.tree.impl.ast.AstProperty;
import jinjava.de.odysseus.el.tree.impl.ast.AstUnary;
import jinjava.javax.el.ELException;
import org.jspecify.annotations.Nullable;

/** The library's expression parser, with Jinja's precedence, building the strict {@link Terms}. */
final class Grammar extends ExtendedParser {
  private static final Builder FEATURES = new Builder(Builder.Feature.METHOD_INVOCATIONS);
  private static final Set<AstBinary.Operator> COMPARISONS =
      Set.of(AstBinary.EQ, AstBinary.NE, AstBinary.LT, AstBinary.LE, AstBinary.GT, AstBinary.GE);

  /** An operand that is already parsed, and is to take one more filter or test. */
  private @Nullable AstNode operand;

  /** Whether the items that were last read had a comma after the last of them. */
  private boolean endedInComma;

  private final Set<AstNode> comparisons = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<AstNode> joins = Collections.newSetFromMap(new IdentityHashMap<>());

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
            AstBinary node = new AstBinary(sides[0], sides[1], Operators.eager(operation));
            if (level == ExtensionPoint.ADD) {
              joins.add(node);
            }
            return level == ExtensionPoint.CMP ? comparison(node) : node;
          }
        });
  }

  /** Jinja reads {@code a == b == c} as two comparisons of b, and the library as one of a flag. */
  private AstBinary comparison(AstBinary node) {
    if (comparisons.contains(node.getChild(0)) || comparisons.contains(node.getChild(1))) {
      throw new Mistake("comparisons cannot be chained; join them with \"and\"");
    }
    comparisons.add(node);
    return node;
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
      Number number = parseFloat(text);
      return new Terms.Constant(text.matches("[0-9.]+") ? new Typed(text, number) : number);
    } else if (getToken().getSymbol() == Scanner.Symbol.INTEGER) {
      String text = consumeToken().getImage();
      Number number = parseInteger(text);
      return new Terms.Constant(text.matches("0.+") ? new Typed(text, number) : number);
    } else if (getToken().getSymbol() == Scanner.Symbol.NULL) {
      consumeToken();
      return new Terms.Constant(Data.None.NONE);
    }
    return super.literal();
  }

  /**
   * The library would read {@code b else f(x)} as a call of a function named "b:f", and a map in
   * brackets as a tuple.
   */
  @Override
  protected AstNode nonliteral() throws ScanException, ParseException {
    if (getToken().getSymbol() == Scanner.Symbol.LPAREN) {
      AstParameters items = params();
      return items.getCardinality() == 1 && !endedInComma
          ? createAstNested(items.getChild(0))
          : new Terms.Tuple(items);
    }
    return getToken().getSymbol() == Scanner.Symbol.IDENTIFIER
            && lookahead(0).getSymbol() == Scanner.Symbol.COLON
        ? identifier(consumeToken().getImage())
        : super.nonliteral();
  }

  /** The library would read {@code f(a=b or c)} as {@code f((a=b) or c)}. */
  @Override
  protected AstParameters params(Scanner.Symbol left, Scanner.Symbol right)
      throws ScanException, ParseException {
    consumeToken(left);
    List<AstNode> items = new ArrayList<>();
    while (getToken().getSymbol() != right) {
      if (getToken().getSymbol() == Scanner.Symbol.IDENTIFIER
          && lookahead(0).equals(NamedParameterOperator.TOKEN)) {
        String name = consumeToken().getImage();
        consumeToken();
        items.add(new Terms.NamedArgument(name, expr(true)));
      } else {
        items.add(expr(true));
      }
      endedInComma = getToken().getSymbol() != right;
      if (endedInComma) {
        consumeToken(Scanner.Symbol.COMMA);
      }
    }
    consumeToken();
    return createAstParameters(items);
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
            ? (_, frame, node) -> Operators.negate(((Frame) frame).evaluate(node))
            : operator);
  }

  @Override
  protected AstBinary createAstBinary(AstNode left, AstNode right, AstBinary.Operator operator) {
    if (operator.equals(AdditionOperator.OP) && joins.contains(left)) {
      return new AstBinary(left, right, Operators.eager(Operators::addToJoined));
    }
    AstBinary node = new AstBinary(left, right, Operators.inPlaceOf(operator));
    return COMPARISONS.contains(operator) ? comparison(node) : node;
  }

  @Override
  protected AstChoice createAstChoice(AstNode condition, AstNode yes, AstNode no) {
    return new AstChoice(
        condition, yes, no instanceof AstNull ? new Terms.Constant(Data.Omitted.OMITTED) : no);
  }

  @Override
  protected AstDict createAstDict(Map<AstNode, AstNode> entries) {
    return new Terms.MapLiteral(entries);
  }

  @Override
  protected AstRangeBracket createAstRangeBracket(
      AstNode base, AstNode from, AstNode to, boolean lvalue, boolean strict) {
    return new Terms.Slice(base, from, to);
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
