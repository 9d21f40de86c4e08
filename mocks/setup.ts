import fc from 'fast-check';
import nock from 'nock';

nock.disableNetConnect();
nock.enableNetConnect(/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/);

fc.configureGlobal({ seed: 20270102 });
