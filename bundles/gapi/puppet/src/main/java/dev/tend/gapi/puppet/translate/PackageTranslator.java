package dev.tend.gapi.puppet.translate;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Translates a Package whose provider is apt or dnf. */
record PackageTranslator(DefaultProviders platform) {
  /** With an architecture in the name, Puppet reads the package's marks in another way. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9+._-]{0,200}");

  /** dpkg leaves out an epoch of 0, so such a version would never be found. */
  private static final Pattern VERSION = Pattern.compile("(?!0:)[0-9][A-Za-z0-9.+~:-]{0,200}");

  ItemHandling translate(AttributeReader resource) throws Untranslatable {
    String tool = resource.text("provider").or(platform::packages).orElse("");
    if (tool.isEmpty()) {
      throw new Untranslatable("this machine's package provider is neither apt nor dnf");
    }
    resource.allowOnly("provider", "apt", "dnf");
    String name = resource.name();
    if (!NAME.matcher(name).matches()) {
      throw new Untranslatable("its name is not the plain name of one package");
    } else if (tool.equals("apt") && DefaultProviders.aptHasCdrom()) {
      throw new Untranslatable("/etc/apt/sources.list names a cdrom");
    }
    // Puppet's default is true for dnf, and false for apt.
    if (resource.flag("allow_virtual", tool.equals("dnf"))) {
      throw new Untranslatable("it may be a virtual package, unless it has allow_virtual => false");
    }
    resource.allowOnly("configfiles", "keep");
    resource.allowOnly("reinstall_on_refresh", "false");
    for (String options : List.of("install_options", "uninstall_options")) {
      if (!resource.raw(options).orElse(List.of()).equals(List.of())) {
        throw new Untranslatable("Tend has nothing for its attribute " + options);
      }
    }
    Map<String, ?> fields =
        Map.of("package", name, "tool", tool, "state", state(resource, tool), "like_puppet", true);
    return new ItemHandling.Native(
        "pkg", resource.item, fields, ItemHandling.Refresh.ONLY_PASSED_ON);
  }

  private static String state(AttributeReader resource, String tool) throws Untranslatable {
    String ensure = resource.text("ensure").orElse("installed");
    return switch (ensure) {
      case "present", "installed" -> "installed";
      case "absent" -> "uninstalled";
      case "purged" -> "purged";
      case "latest" -> "newest";
      default -> {
        if (tool.equals("dnf")) {
          throw new Untranslatable("with dnf, Puppet takes a part of a version for a match");
        } else if (!VERSION.matcher(ensure).matches()) {
          throw new Untranslatable("Tend has nothing for ensure => " + ensure);
        }
        yield ensure;
      }
    };
  }
}
