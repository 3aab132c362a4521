package dev.tend.host.registry;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.kind.Resource;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceReference;

/** A service that could serve a kind or a GAPI. */
public record PluginService(Role role, String name, Bundle bundle, ServiceReference<?> reference) {
  /** What a plugin can offer. */
  public enum Role {
    KIND("kind", Resource.class, "tend.kind"),
    GAPI("GAPI", Gapi.class, "tend.gapi.name");

    public final String word;
    public final Class<?> type;

    /** The service property that holds the name. */
    public final String property;

    Role(String word, Class<?> type, String property) {
      this.word = word;
      this.type = type;
      this.property = property;
    }
  }

  @Override
  public String toString() {
    return "the " + role.word + " \"" + name + "\"";
  }
}
