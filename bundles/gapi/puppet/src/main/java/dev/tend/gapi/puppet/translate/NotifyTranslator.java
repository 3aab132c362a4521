package dev.tend.gapi.puppet.translate;

import java.util.Map;
import java.util.Optional;

/** Translates a Notify, which Puppet logs again at every run. */
final class NotifyTranslator implements TypeTranslator {
  @Override
  public Handling translate(AttributeReader resource, TranslationContext context)
      throws Untranslatable {
    resource.ignore("withpath");
    String name = resource.text("name").orElse(resource.item.title());
    Object body =
        resource.item.isSensitive("message")
            ? resource.content("message").orElseThrow()
            : resource.text("message").orElse(name);
    Map<String, ?> meta = Map.of("poll", context.runInterval());
    var message =
        new Handling.TendResource("msg", resource.item.title(), Map.of("body", body), meta);
    return new Handling.Native(message, Handling.Refresh.IGNORED, Optional.empty(), false);
  }
}
