package dev.tend.engine.execute;

import dev.tend.api.machine.Machine;
import dev.tend.api.world.World;
import dev.tend.engine.Observer;
import dev.tend.engine.log.OneTimeWarnings;
import dev.tend.engine.record.PrefixDirectory;
import dev.tend.engine.world.sync.LazyWorldLink;
import dev.tend.engine.world.sync.PluginWorldView;

/** What a kind's code may use, in a check and in a watch alike. */
public record KindServices(
    Machine machine,
    LazyWorldLink link,
    ProviderPool providers,
    PrefixDirectory prefix,
    Observer observer,
    OneTimeWarnings warnings) {

  World world() {
    return new PluginWorldView(link, link.hostname());
  }
}
