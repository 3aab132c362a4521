package dev.tend.host.deploy;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.kind.Resource;
import dev.tend.engine.embed.EmbeddedEngine;
import dev.tend.host.registry.PluginService;
import dev.tend.host.registry.PluginService.Role;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;

/** Finds out whether a started bundle's kinds and GAPIs work. That runs the plugin's code. */
record PluginSmokeTest(BundleContext context, ServiceComponentRuntime components) {
  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_.:-]*");

  void run(Bundle bundle) throws JarRefusedException {
    ServiceReference<?>[] services = bundle.getRegisteredServices();
    for (ServiceReference<?> service : services == null ? new ServiceReference<?>[0] : services) {
      Role role = roleOf((String[]) service.getProperty(Constants.OBJECTCLASS));
      if (role != null) {
        checkService(role, service, bundle);
      }
    }
    checkComponents(bundle);
  }

  private static @Nullable Role roleOf(String[] interfaces) {
    for (Role role : Role.values()) {
      if (List.of(interfaces).contains(role.type.getName())) {
        return role;
      }
    }
    return null;
  }

  private void checkService(Role role, ServiceReference<?> reference, Bundle bundle)
      throws JarRefusedException {
    if (!(reference.getProperty(role.property) instanceof String name)) {
      throw new JarRefusedException(
          "one of its %ss has no name; annotate it with %s"
              .formatted(role.word, role == Role.KIND ? "@Kind" : "@GapiName"));
    }
    PluginService offer = new PluginService(role, name, bundle, reference);
    if (!NAME.matcher(name).matches()) {
      throw new JarRefusedException(offer + " needs a name of lower-case letters, digits, _ and -");
    }
    Object service = context.getService(reference);
    try {
      switch (service) {
        case Resource<?> kind -> EmbeddedEngine.builder().kind(name, kind);
        case Gapi gapi -> EmbeddedEngine.builder().gapi(name, gapi);
        case null -> {
          checkComponents(bundle);
          throw new JarRefusedException(offer + " failed to activate");
        }
        default ->
            throw new JarRefusedException(
                "it holds its own copy of Tend's API; import the packages instead");
      }
    } catch (IllegalArgumentException e) {
      throw new JarRefusedException(offer + " cannot be used: " + e.getMessage());
    }
  }

  private void checkComponents(Bundle bundle) throws JarRefusedException {
    Collection<ComponentDescriptionDTO> declared = components.getComponentDescriptionDTOs(bundle);
    if (declared.isEmpty() && bundle.getHeaders().get("Service-Component") != null) {
      throw new JarRefusedException("its component descriptions cannot be read; build it with bnd");
    }
    for (ComponentDescriptionDTO component : declared) {
      link(bundle, component.implementationClass);
      for (ComponentConfigurationDTO state : components.getComponentConfigurationDTOs(component)) {
        if (state.state == ComponentConfigurationDTO.FAILED_ACTIVATION) {
          throw new JarRefusedException(
              component.name + " failed to activate: " + rootCause(state.failure));
        }
        if (state.state == ComponentConfigurationDTO.UNSATISFIED_REFERENCE
            && roleOf(component.serviceInterfaces) != null) {
          String missing = missing(component, state);
          throw new JarRefusedException(
              component.name + " needs a service that no bundle offers: " + missing);
        }
      }
    }
  }

  /** Declarative Services records no failure for a class that it cannot load, so we load it too. */
  private static void link(Bundle bundle, String name) throws JarRefusedException {
    try {
      Class<?> type = bundle.loadClass(name);
      var _ = type.getDeclaredConstructors();
      var _ = type.getDeclaredMethods();
    } catch (ClassNotFoundException | LinkageError e) {
      throw new JarRefusedException(
          name + " cannot be loaded: " + ActivationTimeout.rootOf(e).getMessage());
    }
  }

  private static String missing(
      ComponentDescriptionDTO component, ComponentConfigurationDTO state) {
    Set<String> names =
        Stream.of(state.unsatisfiedReferences).map(lack -> lack.name).collect(Collectors.toSet());
    return Stream.of(component.references)
        .filter(reference -> names.contains(reference.name))
        .map(reference -> reference.interfaceName)
        .collect(Collectors.joining(", "));
  }

  /** Declarative Services gives a failure as the text of a stack trace. */
  private static String rootCause(@Nullable String trace) {
    String text = trace == null ? "" : trace;
    String mark = "\nCaused by: ";
    int last = text.lastIndexOf(mark);
    String cause = text.substring(last < 0 ? 0 : last + mark.length());
    return cause.lines().findFirst().orElse("no cause given");
  }
}
