/**
 * A client of systemd, hostnamed and machined over D-Bus, whose one connection all kinds share. It
 * depends on the API and the kit. Tend loads it when a deployed plugin imports this package.
 *
 * {@snippet :
 * public List<Provider<?>> providers(Spec want) {
 *   return List.of(Bus.SYSTEM);
 * }
 *
 * public Finding check(Spec want, Context context) throws Exception {
 *   SystemdClient systemd = context.use(Bus.SYSTEM);
 *   UnitStatus unit = systemd.units().findWhenIdle(want.unit(), context);
 *   return new ChangeBuilder()
 *       .waitingForPackages()
 *       .compare("state", unit.state(), "running", () -> systemd.jobs().start(want.unit()))
 *       .finding();
 * }
 *
 * public void watch(Spec want, Watches watches) throws Exception {
 *   watches.add(watches.use(Bus.SYSTEM).watch(want.unit(), watches.signal()));
 * }
 * }
 *
 * <p>A package's scripts stop, start, enable and mask units too, so a change to a unit should
 * {@linkplain dev.tend.api.kind.Change#waitingForPackages wait for packages}.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.service.systemd;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
