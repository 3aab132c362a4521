package dev.tend.gapi.puppet.translate;

import java.util.Map;
import java.util.Optional;

/** Translates a Notify, which Puppet logs again at every run. */
final class NotifyTranslator implements TypeTranslator {
  @Override
  public ItemHandling translate(AttributeReader resource, TranslationContext context)
      throws Untranslatable {
    resource.ignore("withpath");
    String name = resource.text("name").orElse(resource.item.title());
    Object body =
        resource.item.isSensitive("message")
            ? resource.content("message").orElseThrow()
            : resource.text("message").orElse(name);
    Map<String, ?> meta = Map.of("poll", context.runInterval());
    var message =
        new ItemHandling.TendResource("msg", resource.item.title(), Map.of("body", body), meta);
    return new ItemHandling.Native(message, ItemHandling.Refresh.IGNORED, Optional.empty(), false);
  }
}
