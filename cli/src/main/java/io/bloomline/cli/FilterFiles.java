package io.bloomline.cli;

import io.bloomline.MembershipFilter;
import io.bloomline.cli.input.InputFile;
import io.bloomline.offheap.FilterDescription;
import io.bloomline.offheap.Filters;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files that a command writes or changes. */
final class FilterFiles {
    private FilterFiles() {}

    static FilterDescription describe(Path file) throws IOException {
        requireRegularOrAbsent(file);
        return Filters.describe(file);
    }

    /** An empty file, as mktemp and touch leave, is not yet a filter. */
    static boolean hasContent(Path file) throws IOException {
        return Files.exists(file) && Files.size(file) > 0;
    }

    /** Changes when the file is written or another takes its name. It is empty if there is no such file. */
    static String versionOf(Path file) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.fileKey() + " " + attributes.lastModifiedTime();
        } catch (NoSuchFileException absent) {
            return "";
        }
    }

    /** Finds out before the work, rather than after it, that its result would have nowhere to go. */
    static void requireSavable(Path file) throws IOException {
        requireRegularOrAbsent(file);
        Filters.requireSavable(file);
    }

    static void save(MembershipFilter filter, Path file, Console console) throws IOException {
        console.showProgress(() -> "saving");
        save(filter, file);
    }

    static void save(MembershipFilter filter, Path file) throws IOException {
        try {
            filter.save(file);
        } catch (FileSystemException e) {
            throw e;
        } catch (IOException e) {
            throw new IOException("cannot save " + file + ": " + e.getMessage(), e);
        }
    }

    /** Refuses to write to a file that is also read, which would destroy it or feed the command its own output. */
    static void requireNotRead(@Nullable Path written, List<InputFile> read) throws IOException {
        for (InputFile input : read) {
            if (isSame(written, input.regularFile())) {
                throw new IllegalArgumentException(
                        input.name() + " is an input and also the output: write to another file");
            }
        }
    }

    static boolean isSame(@Nullable Path one, @Nullable Path other) throws IOException {
        if (one == null || other == null) {
            return false;
        }
        return Files.exists(one) && Files.exists(other)
                ? Files.isSameFile(one, other)
                : one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    }

    /** A file that belongs with a filter. It is the same whichever symbolic link led to the filter. */
    static Path beside(Path filter, String prefix, String suffix) throws IOException {
        Path real = Files.exists(filter) ? filter.toRealPath() : filter;
        if (Files.isSymbolicLink(real)) {
            real = real.resolveSibling(Files.readSymbolicLink(real));
        }
        return real.resolveSibling(prefix + real.getFileName() + suffix);
    }

    static void requireRegularOrAbsent(Path file) throws IOException {
        if (file.toString().equals("-") || Files.exists(file) && !Files.isRegularFile(file)) {
            throw new FileSystemException(file.toString(), null, "it must be a regular file, since it is written to");
        }
    }
}
