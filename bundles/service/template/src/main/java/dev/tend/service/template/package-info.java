/**
 * Jinja templates and conditions for any GAPI. Start at {@link
 * dev.tend.service.template.TemplateEngine}. It depends on the API and on the private packages
 * below it.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.service.template;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
