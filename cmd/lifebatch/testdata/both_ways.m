% Each direction is checked against a CSV, so that two faults cannot cancel.
1;
function text = lifebatch(code, arguments)
  [status, text] = system(['lifebatch ' arguments ' 2>&1']);
  assert(status == code, 'lifebatch %s: exit code %d: %s', arguments, status, text);
end
function refused(arguments, words)
  text = lifebatch(2, arguments);
  assert(~isempty(strfind(text, words)), 'lifebatch %s: no "%s" in: %s', arguments, words, text);
end

rand('state', 1);
cells = rand(67, 131) < 0.4;
classes = {@logical, @double, @single, @int8, @uint8, @int16, @uint16, @int32, @uint32, @int64, @uint64, ...
           @sparse, @(c) sparse(double(c))};
for version = {'-v6', '-v7'}
  for convert = classes
    world = convert{1}(cells);
    save(version{1}, 'in.mat', 'world');
    lifebatch(0, 'convert in.mat out.csv');
    assert(isequal(csvread('out.csv'), cells), '%s %s', version{1}, func2str(convert{1}));
  end
  for world = {true, [0 1 1], [1; 0], sparse(3, 5), sparse(3, 5) > 0, sparse(true(2)), sparse(2, 3, true, 4, 4), [-0 1], spalloc(4, 4, 9)}
    world = world{1};
    save(version{1}, 'in.mat', 'world');
    lifebatch(0, 'convert in.mat out.csv');
    assert(isequal(csvread('out.csv'), world));
  end
end

for shape = [1 1; 1 3; 5 1; 64 64; 67 131]'
  cells = rand(shape') < 0.5;
  csvwrite('in.csv', cells);
  lifebatch(0, 'convert in.csv out.mat');
  assert(load('out.mat'), struct('A', cells));
  assert(islogical(load('out.mat').A));
end
lifebatch(0, 'convert in.csv out.mat --variable a_long_name1');
assert(load('out.mat'), struct('a_long_name1', cells));

% A workspace
first = [0 1; 1 1]; second = [1 0 0]; n = 7; note = 'text'; list = {1, 'a'}; record.x = eye(2);
cube = ones(2, 2, 2); wave = [1i 0]; nothing = []; half = [0 1; 0.5 1];
save -v7 one.mat n note list record cube wave nothing first
lifebatch(0, 'convert one.mat out.csv');
assert(csvread('out.csv'), first);
save -v7 many.mat first n second cube half
refused('info many.mat', '--variable: "first" (2x2 double), "second" (1x3 double), "half"');
lifebatch(0, 'convert many.mat out.csv --variable second');
assert(csvread('out.csv'), second);
refused('info many.mat --variable cube', '2x2x2');
refused('info many.mat --variable third', 'no variable "third"');
refused('info many.mat --variable half', '(2, 1) is neither 0 nor 1');
for flag = {'-v4', '-binary', '-hdf5'}
  save(flag{1}, 'other.mat', 'first');
  refused('info other.mat', '''-v7''');
end
