/** The commands. */
package io.bloomline.cli;
