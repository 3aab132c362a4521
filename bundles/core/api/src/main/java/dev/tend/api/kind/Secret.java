package dev.tend.api.kind;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A field of a kind whose values are secrets, even if the graph does not mark them. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Secret {
  /** If given, the field is a secret only when this regular expression is found in its text. */
  String ifFound() default "";
}
