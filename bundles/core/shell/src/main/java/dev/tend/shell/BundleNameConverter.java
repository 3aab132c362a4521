package dev.tend.shell;

import org.apache.felix.service.command.Converter;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;

/** Lets Felix's commands take a bundle by its number or its symbolic name. */
@Component
public final class BundleNameConverter implements Converter {
  private final BundleContext context;

  @Activate
  public BundleNameConverter(BundleContext context) {
    this.context = context;
  }

  @Override
  public @Nullable Object convert(Class<?> wanted, Object typed) {
    if (wanted == Bundle.class) {
      String word = typed.toString();
      for (Bundle bundle : context.getBundles()) {
        if (word.equals(Long.toString(bundle.getBundleId()))
            || word.equals(bundle.getSymbolicName())) {
          return bundle;
        }
      }
    }
    return null;
  }

  @Override
  public @Nullable CharSequence format(Object value, int level, Converter others) {
    return value instanceof Bundle ? value.toString() : null;
  }
}
