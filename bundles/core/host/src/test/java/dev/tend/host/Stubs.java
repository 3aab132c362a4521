package dev.tend.host;

import java.lang.reflect.Proxy;
import java.util.Map;

/** Stands in for OSGi's interfaces where a test needs no framework. */
public final class Stubs {
  private Stubs() {}

  /** Computes a method's result from its arguments. */
  public interface Answer {
    Object to(Object[] arguments) throws Exception;
  }

  /** Each named method gives its value, or what its {@link Answer} computes. The rest give null. */
  public static <T> T of(Class<T> type, Map<String, ?> methods) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "equals" ->
                      System.identityHashCode(self) == System.identityHashCode(arguments[0]);
                  case "hashCode" -> System.identityHashCode(self);
                  case "toString" -> type.getSimpleName();
                  default ->
                      methods.get(method.getName()) instanceof Answer answer
                          ? answer.to(arguments)
                          : methods.get(method.getName());
                }));
  }
}
