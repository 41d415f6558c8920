/** From files and pipes to blocks of records and their keys. */
package io.bloomline.cli.input;
