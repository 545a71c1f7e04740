import '../common/base.css';
import './layout.css';
import './first-screen.css';
import './charts.css';
import './tables.css';
import './timeline.css';
import './usage.css';
import { createRoot } from 'react-dom/client';
import { App } from './App';

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
