package boundary

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/wire"
)

func (s *Session) descriptorCall(c abi.Call, x, y int64, p, q []byte) int64 {
	k, fd := s.process, abi.FD(x)
	switch c {
	case abi.CallClose:
		return status(k.Close(fd))
	case abi.CallRead:
		return result(k.Read(fd, p))
	case abi.CallReadAt:
		return result(k.ReadAt(fd, p, y))
	case abi.CallWrite:
		n, err := k.Write(fd, p)
		binary.LittleEndian.PutUint64(q, uint64(n))
		return status(err)
	case abi.CallSeek:
		if len(p) != 1 {
			return -int64(abi.EINVAL)
		}
		return result(k.SeekTo(fd, y, int(p[0])))
	case abi.CallTruncate:
		return status(k.Truncate(fd, y))
	case abi.CallFstat:
		stat, err := k.Fstat(fd)
		appendStat(q[:0], &stat)
		return status(err)
	case abi.CallCopy:
		n, reading, err := k.Copy(abi.FD(x>>32), fd, y)
		binary.LittleEndian.PutUint64(q, uint64(n))
		q[8] = byte(flag(reading))
		return status(err)
	case abi.CallPoll:
		ready, err := k.Poll(fd, time.Duration(y))
		return result(flag(ready), err)
	case abi.CallPipe:
		r, w, err := k.Pipe()
		return result(int64(r)<<32|int64(w), err)
	case abi.CallBuffer:
		return result(k.Buffer())
	case abi.CallDup:
		return result(k.Dup(fd))
	case abi.CallDup2:
		return status(k.Dup2(fd, abi.FD(y)))
	}
	return -int64(abi.ENOSYS)
}

func (s *Session) pathCall(c abi.Call, x, y int64, path string, q []byte) int64 {
	k, perm := s.process, abi.Mode(y).Perm()
	switch c {
	case abi.CallOpen:
		return result(k.Open(path, abi.OpenFlags(x), perm))
	case abi.CallStat:
		stat, err := k.Stat(path)
		appendStat(q[:0], &stat)
		return status(err)
	case abi.CallLstat:
		stat, err := k.Lstat(path)
		appendStat(q[:0], &stat)
		return status(err)
	case abi.CallReadDir:
		entries, err := k.ReadDir(path, x != 0)
		return result(s.replyDirectories(x != 0, entries), err)
	case abi.CallReadlink:
		return s.replyText(k.Readlink(path))
	case abi.CallRealpath:
		return s.replyText(k.Realpath(path))
	case abi.CallAccess:
		return status(k.Access(path, abi.Access(x)))
	case abi.CallStatFS:
		stat, err := k.StatFS(path)
		stat.Encode(s.newReply())
		return result(s.replySize(), err)
	case abi.CallMkdir:
		return status(k.Mkdir(path, perm))
	case abi.CallUnlink:
		return status(k.Unlink(path))
	case abi.CallRmdir:
		return status(k.Rmdir(path))
	case abi.CallRename:
		return status(k.Rename(path, string(q)))
	case abi.CallLink:
		return status(k.Link(path, string(q)))
	case abi.CallSymlink:
		return status(k.Symlink(path, string(q)))
	case abi.CallChmod:
		return status(k.Chmod(path, perm))
	case abi.CallChtimes:
		return status(k.Chtimes(path, x, y, len(q) > 0))
	case abi.CallChdir:
		return status(k.Chdir(path))
	case abi.CallGetwd:
		return s.replyText(k.Getwd(), nil)
	case abi.CallUmask:
		return int64(k.Umask(perm))
	}
	return -int64(abi.ENOSYS)
}

func (s *Session) replyDirectories(withStat bool, lists ...[]abi.DirEntry) int64 {
	size := 0
	for _, entries := range lists {
		size += 2*abi.DirHeaderSize + len(entries)*(abi.DirRecordSize+int(flag(withStat))*abi.StatSize)
		for _, entry := range entries {
			size += len(entry.Name)
		}
	}
	if size > maxKeptReply {
		s.reserve(int64(size))
	}
	e := s.newReply()
	e.Buf = slices.Grow(e.Buf, size)
	for _, entries := range lists {
		padding := make([]byte, -len(e.Buf)&(abi.DirHeaderSize-1))
		e.Buf = appendDirectory(append(e.Buf, padding...), entries, withStat)
	}
	return s.replySize()
}

func appendDirectory(b []byte, entries []abi.DirEntry, withStat bool) []byte {
	le := binary.LittleEndian
	b = le.AppendUint64(b, uint64(len(entries)))
	for _, entry := range entries {
		b = le.AppendUint32(le.AppendUint32(b, uint32(entry.Type)), uint32(len(entry.Name)))
		switch {
		case !withStat:
		case entry.Stat == nil:
			b = appendStat(b, &abi.Stat{})
		default:
			b = appendStat(b, entry.Stat)
		}
	}
	for _, entry := range entries {
		b = append(b, entry.Name...)
	}
	return b
}

func (s *Session) processCall(c abi.Call, x, y int64, p, q []byte) int64 {
	k := s.process
	switch c {
	case abi.CallLookPath:
		if len(p) > maxPath || len(q) > maxSearchPath {
			return -int64(abi.ENAMETOOLONG)
		}
		return s.replyText(k.LookPath(string(p), string(q)))
	case abi.CallSpawn, abi.CallExec, abi.CallBeginBuiltin:
		cmd, err := s.decodeCommand(p, q)
		switch {
		case err != nil:
			return status(err)
		case c == abi.CallExec:
			return status(k.Exec(cmd))
		case c == abi.CallBeginBuiltin:
			return status(k.BeginBuiltin(cmd.Args))
		}
		return result(k.Spawn(cmd))
	case abi.CallWait:
		pid, ended, err := k.Wait(abi.PID(x), abi.WaitFlags(y))
		return result(int64(pid)<<32|int64(ended.Signal)<<16|int64(uint16(ended.Code)), err)
	case abi.CallKill:
		return status(k.Kill(abi.PID(x), abi.Signal(y)))
	case abi.CallHandleSignal:
		return status(k.HandleSignal(abi.Signal(x), abi.SignalAction(y)))
	case abi.CallDetach:
		return status(k.Detach(abi.PID(x)))
	case abi.CallEndBuiltin:
		k.EndBuiltin(int(uint8(x)))
		return 0
	case abi.CallTakeSignals:
		return int64(k.TakeSignals())
	case abi.CallListProcesses:
		list, e := k.ListProcesses(), s.newReply()
		e.Len(len(list))
		for _, info := range list {
			info.Encode(e)
		}
		return s.replySize()
	case abi.CallSleep:
		return status(k.Sleep(time.Duration(y)))
	case abi.CallRandom:
		k.Random(p)
		return 0
	case abi.CallReportUnsupported:
		k.ReportUnsupported(string(p[:min(len(p), maxMessage)]))
		return 0
	case abi.CallSaveState:
		return status(k.SaveState(p))
	case abi.CallReadDirs, abi.CallSift:
		return s.batchCall(c, p, q)
	}
	return -int64(abi.ENOSYS)
}

func (s *Session) batchCall(c abi.Call, encoded, needles []byte) int64 {
	if len(encoded) > abi.MaxBatch*(maxPath+8) || wire.NewDecoder(encoded).Len() > abi.MaxBatch {
		return -int64(abi.E2BIG)
	}
	if len(encoded) > maxKeptReply {
		s.reserve(2 * int64(len(encoded)))
	}
	d := wire.NewDecoder(encoded)
	paths := d.Strings()
	if d.Finish() != nil {
		return -int64(abi.EINVAL)
	}
	if c == abi.CallReadDirs {
		lists, err := s.process.ReadDirs(paths)
		return result(s.replyDirectories(true, lists...), err)
	}
	lacking, err := s.process.Sift(paths, needles)
	e := s.newReply()
	for _, lacks := range lacking {
		e.Bool(lacks)
	}
	return result(s.replySize(), err)
}

func (s *Session) decodeCommand(encoded, payload []byte) (*abi.Command, error) {
	if len(encoded) > maxCommand {
		return nil, abi.E2BIG
	}
	if len(encoded) > smallCommand {
		const itemSize = 16
		s.reserve(int64(len(encoded) + itemSize*min(len(encoded), maxItems)))
	}
	cmd, err := abi.DecodeCommand(wire.NewDecoder(encoded), maxItems)
	if err != nil {
		return nil, err
	}
	switch {
	case len(cmd.Name) > maxPath || len(cmd.Dir) > maxPath || len(cmd.SearchPath) > maxSearchPath:
		return nil, abi.ENAMETOOLONG
	case len(cmd.Args) == 0 && !cmd.Fork:
		return nil, abi.EINVAL
	}
	cmd.Payload = payload
	return cmd, nil
}
