package io.bloomline.cli.input;

import io.bloomline.FilterSpec;
import io.bloomline.cli.input.CsvHeaderSearch.Table;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A command's inputs, which are read once, one after another. */
public final class Inputs {
    /** One in each thread's hands, and enough waiting that a thread which is held up does not stop the rest. */
    private static final int BLOCKS = 3 * Workers.COUNT;

    private final List<InputFile> files = new ArrayList<>();
    private final Syntax syntax;
    private final InputStream standardInput;
    private final Consumer<String> notices;
    private final long totalBytes;
    private final AtomicLong bytesRead = new AtomicLong();
    private final AtomicLong keysRead = new AtomicLong();

    /** Checks every file, so that a mistyped name fails before any work is done. No paths means standard input. */
    public Inputs(List<Path> paths, Syntax syntax, InputStream standardInput, Consumer<String> notices)
            throws IOException {
        this.syntax = syntax;
        this.standardInput = standardInput;
        this.notices = notices;
        long total = 0;
        for (Path path : paths.isEmpty() ? List.of(InputFile.STANDARD_INPUT) : paths) {
            InputFile file = new InputFile(path);
            file.requireReadable();
            if (file.isCsv() && syntax.column() == null) {
                throw needsColumn(file);
            }
            total = total >= 0 && file.isRegular() ? total + Files.size(path) : -1;
            files.add(file);
        }
        totalBytes = total;
    }

    /** The files' combined size, or -1 if one is a pipe. */
    public long totalBytes() {
        return totalBytes;
    }

    public long bytesRead() {
        return bytesRead.get();
    }

    public long keysRead() {
        return keysRead.get();
    }

    /**
     * Gives the task every record, up to the first that cannot be read.
     *
     * @param spec says how text becomes a key
     * @param live whether somebody may be waiting for the answer to each line of a pipe
     */
    public void read(FilterSpec spec, boolean live, BlockTask task) throws IOException {
        BlockingQueue<Block> free = new ArrayBlockingQueue<>(BLOCKS);
        while (free.remainingCapacity() > 0) {
            free.add(new Block(spec));
        }
        for (InputFile file : files) {
            try (InputStream in = open(file)) {
                BlockReader reader = readerOf(file, in, live && !file.isRegular());
                if (!new Pipeline(reader, new Tally(file, task), free).run()) {
                    return;
                }
            }
        }
    }

    private InputStream open(InputFile file) throws IOException {
        try {
            return file.open(standardInput, syntax.encoding(), bytesRead);
        } catch (IOException e) {
            throw file.explain(e);
        }
    }

    private BlockReader readerOf(InputFile file, InputStream in, boolean live) throws IOException {
        String column = syntax.column();
        if (column == null) {
            return new LineReader(in, syntax);
        }
        try {
            CsvLines lines = new CsvLines(in, syntax);
            Consumer<String> aboutFile = notice -> notices.accept(file.name() + ": " + notice);
            Table table = new CsvHeaderSearch(lines, syntax, aboutFile).find(column, live);
            return table == null ? block -> false : new ColumnReader(lines, table, syntax, aboutFile);
        } catch (IOException e) {
            throw file.explain(e);
        }
    }

    private IOException needsColumn(InputFile file) throws IOException {
        Syntax csv = new Syntax("", null, null, 0, syntax.comment(), syntax.encoding(), true, false);
        try (InputStream in = open(file)) {
            try {
                String columns = new CsvHeaderSearch(new CsvLines(in, csv), csv, notices).listColumns();
                return new IOException(file.name() + " is CSV, so name the key with --column: " + columns
                        + ". To take whole lines, give it as standard input");
            } catch (IOException e) {
                return file.explain(e);
            }
        }
    }

    /** Counts lines as blocks go by in order, which gives a bad line its number in the file. */
    private final class Tally implements BlockTask {
        private final InputFile file;
        private final BlockTask task;
        private long lines;
        private long keyless;
        private long firstKeylessLine;

        Tally(InputFile file, BlockTask task) {
            this.file = file;
            this.task = task;
        }

        @Override
        public void prepare(Block block) throws IOException {
            task.prepare(block);
        }

        @Override
        public boolean finish(Block block) throws IOException {
            if (!task.finish(block)) {
                return false;
            }
            IOException failure = block.failure;
            if (failure != null) {
                throw file.explain(failure instanceof BadLine bad ? bad.after(lines) : failure);
            }
            if (keyless == 0) {
                firstKeylessLine = lines + block.firstKeylessLine;
            }
            keyless += block.keyless;
            lines += block.lines;
            keysRead.addAndGet(block.keys().size());
            if (block.isLast && keyless > 0) {
                notices.accept(file.name() + ": skipped line " + firstKeylessLine
                        + (keyless > 1 ? " and " + (keyless - 1) + " more" : "") + ", with nothing in "
                        + (syntax.field() > 0 ? "field " + syntax.field() : "the key's column"));
            }
            return true;
        }
    }
}
