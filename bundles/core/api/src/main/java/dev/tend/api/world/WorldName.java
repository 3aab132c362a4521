package dev.tend.api.world;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.osgi.service.component.annotations.ComponentPropertyType;

/**
 * The name that {@code --world} knows a {@link Store.Opener} by: service property {@code
 * tend.world.name}.
 */
@ComponentPropertyType
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface WorldName {
  /** The start of the service property's name. */
  String PREFIX_ = "tend.";

  String value();
}
