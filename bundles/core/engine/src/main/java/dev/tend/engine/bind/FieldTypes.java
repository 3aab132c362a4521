package dev.tend.engine.bind;

import dev.tend.api.Bytes;
import dev.tend.api.kind.NextToGraph;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.TextOrList;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Chooses the {@link FieldType} for a Java type. */
final class FieldTypes {
  private FieldTypes() {}

  /** Throws {@link IllegalArgumentException} for a type that no value of a graph can be read as. */
  static FieldType of(Type type, RecordComponent component) {
    if (type instanceof Class<?> plain) {
      return ofClass(plain, component);
    }
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType().equals(Optional.class)) {
        return new CompositeFieldTypes.OptionalType(of(arguments[0], component));
      } else if (generic.getRawType().equals(List.class)) {
        return new CompositeFieldTypes.ListType(of(arguments[0], component));
      } else if (generic.getRawType().equals(Map.class) && arguments[0].equals(String.class)) {
        return new CompositeFieldTypes.MapType(of(arguments[1], component));
      }
    }
    throw unsupported(type, component);
  }

  private static FieldType ofClass(Class<?> type, RecordComponent component) {
    if (type == String.class) {
      return new ScalarFieldTypes.TextType();
    } else if (type == Bytes.class) {
      return new CompositeFieldTypes.ContentType();
    } else if (type == boolean.class || type == Boolean.class) {
      return new ScalarFieldTypes.BooleanType();
    } else if (type == int.class || type == Integer.class) {
      return integerType(component, Integer.MIN_VALUE, Integer.MAX_VALUE, true);
    } else if (type == long.class || type == Long.class) {
      return integerType(component, Long.MIN_VALUE, Long.MAX_VALUE, false);
    } else if (type == double.class || type == Double.class) {
      return new ScalarFieldTypes.DoubleType();
    } else if (type == Path.class) {
      return new ScalarFieldTypes.PathType(component.isAnnotationPresent(NextToGraph.class));
    } else if (type == TextOrList.class) {
      return new CompositeFieldTypes.TextOrListType();
    }
    for (Method method : type.getMethods()) {
      if (method.getName().equals("parse")
          && Modifier.isStatic(method.getModifiers())
          && method.getParameterCount() == 1
          && method.getParameterTypes()[0].isAssignableFrom(String.class)) {
        method.setAccessible(true);
        return new ScalarFieldTypes.ParsedType(method);
      }
    }
    if (type.isEnum()) {
      return new ScalarFieldTypes.EnumType(type.getEnumConstants());
    } else if (type.isRecord()) {
      return new RecordType(type, "field");
    }
    throw unsupported(type, component);
  }

  private static FieldType integerType(
      RecordComponent component, long min, long max, boolean isInt) {
    Range range = component.getAnnotation(Range.class);
    if (range != null) {
      min = Math.max(min, range.min());
      max = Math.min(max, range.max());
    }
    return new ScalarFieldTypes.IntegerType(min, max, isInt);
  }

  private static IllegalArgumentException unsupported(Type type, RecordComponent component) {
    return new IllegalArgumentException(
        "the field " + component.getName() + " has the unsupported type " + type.getTypeName());
  }
}
