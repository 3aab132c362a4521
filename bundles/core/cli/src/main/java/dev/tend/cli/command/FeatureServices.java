package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.host.FeatureStarter;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/** Finds the services of features that start on demand. */
public final class FeatureServices {
  private FeatureServices() {}

  public static <T> T of(String feature, Class<T> type) throws Failure {
    find(FeatureStarter.class, feature).start(feature);
    return find(type, feature);
  }

  /** Starts nothing. Features that offer the same type differ in the property "feature". */
  static <T> T find(Class<T> type, String feature) throws Failure {
    BundleContext context = FrameworkUtil.getBundle(FeatureServices.class).getBundleContext();
    try {
      String filter = "(|(!(feature=*))(feature=" + feature + "))";
      for (ServiceReference<T> reference : context.getServiceReferences(type, filter)) {
        T found = context.getService(reference);
        if (found != null) {
          return found;
        }
      }
    } catch (InvalidSyntaxException e) {
      throw new IllegalArgumentException(e);
    }
    throw new Failure("a bundle that \"" + feature + "\" needs has been stopped; restart Tend");
  }
}
