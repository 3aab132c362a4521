package dev.tend.gapi.puppet.translate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Translates a Service whose provider is systemd. */
record ServiceTranslator(DefaultProviders platform, TranslationContext context) {
  private static final Pattern UNIT =
      Pattern.compile("[\\w:.\\\\-]{1,120}(@[\\w:\\\\-][\\w:.\\\\@-]{0,120})?");

  ItemHandling translate(AttributeReader resource) throws Untranslatable {
    resource.allowOnly("provider", "systemd");
    if (!resource.has("provider") && !platform.usesSystemd()) {
      throw new Untranslatable("this machine's service provider is not systemd");
    }
    for (String command : List.of("start", "stop", "status", "restart")) {
      if (resource.has(command)) {
        throw new Untranslatable("it has a " + command + " command of its own");
      }
    }
    // With systemd, Puppet always asks and restarts through systemctl.
    resource.allowOnly("hasstatus", "true", "false");
    resource.allowOnly("hasrestart", "true", "false");
    resource.ignore("pattern", "binary", "path");

    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("unit", unit(resource));
    fields.put("on_refresh", "restart");
    resource.allowOnly("ensure", "running", "true", "stopped", "false");
    Optional<Boolean> runs = resource.text("ensure").map(List.of("running", "true")::contains);
    runs.ifPresent(running -> fields.put("state", running ? "running" : "stopped"));
    resource.allowOnly("enable", "true", "false", "mask");
    Map<String, String> startups = Map.of("true", "enabled", "false", "disabled", "mask", "masked");
    resource.text("enable").map(startups::get).ifPresent(startup -> fields.put("startup", startup));
    if (runs.orElse(false)) {
      if ("masked".equals(fields.get("startup"))) {
        throw new Untranslatable("it is to run and to be masked");
      }
      fields.put("unmask", true);
      fields.put("rerun_after", context.runInterval());
    }
    return new ItemHandling.Native("svc", resource.item, fields, ItemHandling.Refresh.TAKEN);
  }

  private String unit(AttributeReader resource) throws Untranslatable {
    String name = resource.name();
    if (!UNIT.matcher(name).matches()) {
      throw new Untranslatable("its name is not that of one unit");
    }
    // Puppet takes "a" and "a.service" for two services, but in Tend one resource owns a unit.
    Optional<CatalogItem> twin = context.catalog().find("Service", name + ".service");
    if (twin.isPresent() && !twin.get().equals(resource.item)) {
      throw new Untranslatable(twin.get() + " manages the same unit");
    }
    return name;
  }
}
