package dev.tend.api.gapi;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.osgi.service.component.annotations.ComponentPropertyType;

/**
 * The name that {@code --gapi} knows a {@link Gapi} by: service property {@code tend.gapi.name}.
 */
@ComponentPropertyType
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface GapiName {
  /** The start of the service property's name. */
  String PREFIX_ = "tend.";

  String value();
}
